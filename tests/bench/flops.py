"""The useful arithmetic of an epoch, by formula from its shapes.

It counts the products of the folded equations, at 2 for a multiply-add, on real words and not on padding. A product
that depends on a word alone counts once for each distinct word of a batch, and a real FFT is 2.5 d log2 d. Training
adds as much again for each operand that needs a gradient, and the optimizer's arithmetic for each weight that a
step updates. Gates' activations, softmaxes, look-ups and clipping count for nothing.
"""

import math
from dataclasses import dataclass

import examples
from examples import Example
from workloads import Workload, lexicon_folder

UPDATE = {"adam": 12, "adagrad": 7}  # for a weight, with its L2 term
SCORING_BATCH = 64


@dataclass
class Cost:
    on_words: float  # forward products that have word vectors as an operand
    inner: float  # the other forward products
    weights: int  # outside the word tables
    rows: int  # of word tables, that the batch reads
    tables: int = 1


def distinct(texts: list[list[str]]) -> int:
    return len({word for text in texts for word in text})


def memory_cost(model: str, batch: list[Example], d: int, hops: int, r: int) -> Cost:
    texts = [each.tokens for each in batch]
    words, tokens = distinct(texts), sum(map(len, texts))
    once, dots, query, weights = {
        "memnn": (2 * d * words, 1, 2 * d, 2 * d),
        "holo": (0, 2, 5 * d * math.log2(d) + 4 * d, 2 * d),
        "tensor": (0, r + 1, 2 * r * d * (d + 1), r * d * (d + 2)),
    }[model]
    rows = 2 * words + distinct([each.aspect for each in batch])
    return Cost(once + hops * dots * 2 * d * tokens, hops * query * len(batch), weights, rows, tables=3)


def lstm_cost(model: str, batch: list[Example], d: int, n: int) -> Cost:
    texts = [each.tokens for each in batch]
    readings = [texts]
    if model == "td-lstm":
        readings = [[each.tokens[: each.end] for each in batch], [each.tokens[each.start :] for each in batch]]
    steps = sum(len(text) - 1 for reading in readings for text in reading)
    weights = len(readings) * 4 * n * (d + n)
    cost = Cost(8 * n * d * sum(map(distinct, readings)), 8 * n * n * steps, weights, distinct(texts))
    if model in ("at-lstm", "atae-lstm"):
        cost.inner += (2 * n * n + 4 * n) * sum(map(len, texts)) + 4 * n * n * len(batch)
        cost.weights += 3 * n * n
    if model == "atae-lstm":
        cost.on_words += 8 * n * d * len(batch)
        cost.weights += 4 * n * d
    return cost


def dag_cost(batch: list[Example], d: int, n: int) -> Cost:
    """A word's node and a prior's each have 7 n-by-n products, and a merge has 13."""
    texts, lexicon = [each.tokens for each in batch], examples.read_lexicons(lexicon_folder())
    paths = sum(tuple(text[t : t + k]) in lexicon for text in texts for k in (1, 2) for t in range(len(text) - k + 1))
    inner = 2 * n * n * (7 * sum(map(len, texts)) + 20 * paths)
    return Cost(8 * n * d * distinct(texts), inner, 8 * n * d + 34 * n * n, distinct(texts))


def batch_cost(load: Workload, batch: list[Example]) -> Cost:
    d, n = load.settings["dim"], load.settings["hidden"]
    if load.model == "nbow":
        texts = [each.tokens for each in batch]
        return Cost(d * sum(map(len, texts)), 0, 0, distinct(texts))
    if load.model == "dag-lstm":
        return dag_cost(batch, d, n)
    if load.model.endswith("lstm"):
        return lstm_cost(load.model, batch, d, n)
    return memory_cost(load.model, batch, d, load.settings["hops"], load.settings["slices"])


def count(load: Workload) -> float:
    settings, texts = load.settings, [examples.example(row) for row in load.rows]
    cap, size = examples.length_cap(texts), SCORING_BATCH if load.evaluate else settings["batch"]
    costs = [batch_cost(load, [each.cut(cap) for each in texts[i : i + size]]) for i in range(0, len(texts), size)]
    if load.evaluate:
        return sum(cost.on_words + cost.inner for cost in costs)
    learning, vocabulary, total = "freeze" not in settings, distinct([each.tokens for each in texts]), 0.0
    passes = 1 + learning + (load.model != "nbow")  # a sum has no other operand
    for cost in costs:
        rows = cost.tables * vocabulary if settings["update"] == "dense" else cost.rows
        updated = cost.weights + learning * rows * settings["dim"]
        total += passes * cost.on_words + 3 * cost.inner + UPDATE[settings.get("optimizer", "adam")] * updated
    return total

"""The standard work of each model, and the shapes that each differ from it in one factor."""

import functools
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import examples
from harness import MEMORY_MODELS, Bench, Row, find
from machines import AVX2, ONE_CORE, WHOLE, Machine

LSTMS = ("lstm", "td-lstm", "at-lstm", "atae-lstm")
MODELS = ("nbow", *MEMORY_MODELS, *LSTMS, "dag-lstm")
HELD_OUT = 500


@dataclass
class Split:
    train: list[Row]
    dev: list[Row]


@functools.cache
def split(bench: Bench, path: Path) -> Split:
    rows = bench.rows(path)
    random.Random(0).shuffle(rows)
    return Split(rows[HELD_OUT:], rows[:HELD_OUT])


def restaurants(bench: Bench) -> Split:
    return split(bench, bench.files["train"])


def resized(bench: Bench, count: int, length: int) -> list[Row]:
    """Restaurants' texts, each cut around its term's first word or continued with others' words."""
    texts = [examples.example(row) for row in restaurants(bench).train]
    filler = itertools.cycle(word for text in texts for word in text.tokens)
    rows = []
    for text in texts[:count]:
        tokens, _, start, _, label = text.cut(length)
        tokens += itertools.islice(filler, length - len(tokens))
        at, term = sum(len(word) + 1 for word in tokens[:start]), tokens[start]
        rows.append({"text": " ".join(tokens), "aspect": term, "from": at, "to": at + len(term), "label": label})
    return rows


def debates(bench: Bench, count: int) -> list[Row]:
    """The first 50 words of each post, as in the paper."""
    posts = split(bench, find("debates/train.tsv.gz")).train[:count]
    return [row | {"text": " ".join(examples.words(row["text"])[:50])} for row in posts]


@dataclass
class Shape:
    also: str  # the models that it is timed for, beside the memory networks
    settings: dict[str, Any] = field(default_factory=dict)
    share: float = 1  # of the usual number of examples
    rows: Callable[[Bench, int], list[Row]] | None = None
    machine: Machine = WHOLE
    evaluate: bool = False


SHAPES = {
    "standard": Shape("nbow lstm atae-lstm dag-lstm"),
    "dim=50": Shape("nbow lstm atae-lstm dag-lstm", {"dim": 50}),
    "dim=100": Shape("nbow", {"dim": 100}),
    "dim=768": Shape("nbow lstm dag-lstm", {"dim": 768}, 0.4),
    "batch=1": Shape("nbow lstm atae-lstm dag-lstm", {"batch": 1}, 0.15),
    "batch=8": Shape("nbow lstm", {"batch": 8}, 0.5),
    "batch=128": Shape("nbow atae-lstm dag-lstm", {"batch": 128}),
    "batch=512": Shape("nbow lstm", {"batch": 512}),
    "hops=1": Shape("", {"hops": 1}),
    "hops=8": Shape("", {"hops": 8}, 0.5),
    "words=3": Shape("nbow lstm", rows=functools.partial(resized, length=3)),
    "words=500": Shape("nbow lstm atae-lstm", share=0.08, rows=functools.partial(resized, length=500)),
    "debates": Shape("nbow lstm", {"batch": 200}, rows=debates),
    "frozen": Shape("nbow lstm dag-lstm", {"freeze": "true"}),
    "dense": Shape("nbow lstm", {"update": "dense"}, 0.5),
    "avx2": Shape("nbow lstm dag-lstm", machine=AVX2),
    "threads=1": Shape("nbow lstm dag-lstm", machine=ONE_CORE),
    "evaluation": Shape("nbow lstm atae-lstm dag-lstm", evaluate=True),
}


@dataclass
class Workload:
    """`settings` are dymem's, and the peers' flags too."""

    settings: dict[str, Any]
    rows: list[Row]
    machine: Machine
    evaluate: bool

    @property
    def model(self) -> str:
        return self.settings["model"]


def lexicon_folder() -> Path:
    return find("subjclueslen1-HLTEMNLP05.tff").parents[1]


def usual_examples(model: str) -> int:
    """For a shape: enough for an epoch that a peer needs a fraction of a second for."""
    return 400 if model in LSTMS else 2000 if model == "dag-lstm" else 3100


def workload(bench: Bench, model: str, shape: Shape | None = None) -> Workload:
    """With no shape it has all of its training examples."""
    settings = {"model": model, "dim": 300, "hidden": 300, "batch": 25, "hops": 4, "slices": 4, "update": "rows"}
    if model == "dag-lstm":
        settings |= {"hidden": 10, "batch": 10, "optimizer": "adagrad", "lr": 0.1}
    rows = split(bench, find("twitter-2013train-A.tsv") if model == "dag-lstm" else bench.files["train"]).train
    if shape:
        settings |= shape.settings
        count = max(1, int(usual_examples(model) * shape.share) // settings["batch"]) * settings["batch"]
        rows = shape.rows(bench, count) if shape.rows else rows[:count]
    shape = shape or SHAPES["standard"]
    if settings["dim"] == 300:
        settings["vectors"] = bench.files["vectors"]
    # Dev holds no new word, which would grow the peers' tables but not dymem's.
    name = f"{len(rows)}-{hash(tuple(row['text'] for row in rows)):x}"
    settings["train"] = bench.write(name, rows)
    settings["dev"] = settings["train"] if shape.evaluate else bench.write(f"{name}-dev", rows[:10])
    return Workload(settings, rows, shape.machine, shape.evaluate)

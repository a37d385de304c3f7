"""Every model and variant: probabilities, attention or saliency, trust in paths, and every gradient."""

from pathlib import Path

import pytest
import torch

from corpus import TRAIN, UNSEEN, Example, for_task
from equations import Oracle, Trace
from lattice import LEXICONS
from product import Product, Settings, Weights, assert_matches

# Weights this large take every tanh and softmax well out of its linear range. The sizes fill no vector register evenly.
USUAL = dict(task="term", dim=18, hidden=7, scale=0.5, tau=0.3, hops=3, slices=3, distance=0, class_weights=False)
MEMORY = ["dot", "memnn", "tensor", "holo"]
ATTENTIVE = ["at-lstm", "atae-lstm"]
DAG = dict(model="dag-lstm", task="message", lexicons=LEXICONS)
ABLATIONS = [{"paths": paths} for paths in ("all", "automatic", "manual", "none")]
ABLATIONS += [{"ngrams": 2}, {"ngrams": 1}, {"longest": True}, {"longest": True, "paths": "manual", "ngrams": 2}]

CASES: list[Settings] = [
    *(dict(model=m, query="sum") for m in MEMORY),
    *(dict(model=m, query="mean", hop_transform=True, distance=0.2, class_weights=True) for m in MEMORY),
    *(dict(model=m, task="category", distance=0.2) for m in MEMORY + ATTENTIVE),
    *(dict(model="holo", holo=term) for term in ("convolution", "correlation")),
    dict(model="holo", dim=17, hops=1),
    *(dict(model=m, encoder="bilstm", distance=0.2) for m in MEMORY),
    *(dict(model="holo", encoder="bilstm", task="category", distance=0.2, anchor=anchor) for anchor in (False, True)),
    dict(model="holo", encoder="bilstm", task="message"),
    dict(model="holo", encoder="bilstm", positions=False),
    dict(model="holo", task="category", distance=0.2, anchor=True),
    dict(model="tensor", slices=1, update="dense"),
    *(dict(model=m, task=task) for m in ("nbow", "lstm") for task in ("message", "term")),
    dict(model="td-lstm"),
    dict(model="td-lstm", hidden=70, class_weights=True),
    *(dict(model=m, at_scores=form) for m in ATTENTIVE for form in ("added", "joined")),
    *(dict(model=m, distance=0.2, class_weights=True) for m in ATTENTIVE),
    *(DAG | dict(merge=merge) | ablation for merge in ("tied", "free") for ablation in ABLATIONS),
    DAG | dict(task="term", hidden=20, scale=0.3, class_weights=True),
    *(dict(model=m, vectors=True, freeze=freeze) for m in ("holo", "atae-lstm") for freeze in (False, True)),
]
each_case = pytest.mark.parametrize(
    "case", CASES, ids=lambda case: ",".join(f"{key}={value}" for key, value in case.items() if key != "lexicons")
)


def prepare(case: Settings, folder: Path) -> tuple[Settings, Weights]:
    """A case's settings, and any vectors: for some training words, and some that only UNSEEN has."""
    if "vectors" not in case:
        return USUAL | case, {}
    vectors = {word: torch.rand(USUAL["dim"]).double() - 0.5 for word in ("the", "good", "wine", "soup", "superb")}
    path = folder / "vectors.txt"
    path.write_text("".join(f"{word} {' '.join(map(str, row.tolist()))}\n" for word, row in vectors.items()))
    return USUAL | case | {"vectors": path}, vectors


def saliency(trace: Trace) -> torch.Tensor:
    """Each word's share of |gradient . input|, for the log-probability of the predicted label."""
    gradients = torch.autograd.grad(torch.log_softmax(trace.logits, 0).max(), trace.inputs)
    sizes = torch.stack([(gradient @ x).abs() for gradient, x in zip(gradients, trace.inputs)])
    return sizes / sizes.sum()


def check_explanation(product: Product, oracle: Oracle, example: Example) -> None:
    answer, trace = product.explain(oracle.model, example), oracle.run(example)
    assert answer["method"] == ("attention" if trace.attention else "saliency")
    paths = answer.get("paths", [])
    assert [(*path["words"], path["pmi"], path["manual"]) for path in paths] == [
        (path.first, path.last - path.first + 1, path.bin, path.manual) for path in trace.trust
    ]
    assert_matches(
        {f"hop {hop}": weights for hop, weights in enumerate(answer["attention"])}
        | {f"trust {n}": path["trust"] for n, path in enumerate(paths)},
        {f"hop {hop}": weights for hop, weights in enumerate(trace.attention or [saliency(trace)])}
        | {f"trust {n}": trust for n, trust in enumerate(trace.trust.values())},
    )


@each_case
def test_answers(product: Product, case: Settings) -> None:
    settings, vectors = prepare(case, product.folder)
    model = product.train(for_task(settings["task"], TRAIN), **settings, lr=0)
    oracle = Oracle(model, vectors)
    examples = for_task(settings["task"], TRAIN + UNSEEN)
    answers = product.predict(model.name, product.write("all.csv", examples))
    assert_matches(
        {f"row {n}": [answer["probabilities"][label] for label in model.labels] for n, answer in enumerate(answers)},
        {f"row {n}": torch.softmax(oracle.run(example).logits, 0) for n, example in enumerate(examples)},
    )
    for example in examples[1], examples[7], examples[-1]:
        check_explanation(product, oracle, example)


@each_case
def test_gradients(product: Product, case: Settings) -> None:
    """One step of plain SGD over the whole file moves each weight by its gradient."""
    settings, vectors = prepare(case, product.folder)
    settings |= dict(optimizer="sgd", l2=0, clip=0, dyadic_lr=1, words_lr=1)
    examples = for_task(settings["task"], TRAIN)
    rate = 256  # so that the step is not lost in the rounding of the weights
    before = product.train(examples, **settings, lr=0)
    after = product.train(examples, **settings, lr=rate)
    oracle = Oracle(before, vectors)
    oracle.loss(examples).backward()
    rates = {name: rate * (4 if name.endswith(".D") else 1) for name in after.weights}  # positions learn faster
    assert_matches(
        {name: (before.weights[name] - weights) / rates[name] for name, weights in after.weights.items()},
        {name: torch.zeros_like(p) if p.grad is None or name == "words" else p.grad for name, p in oracle.p.items()},
    )

"""The parts of each hop's scores, leave-one-out and integrated gradients."""

import re
from dataclasses import replace

import numpy
import pytest
import torch

from corpus import TRAIN, UNSEEN, Example, for_task
from equations import Oracle
from product import Product, Settings, assert_matches
from test_models import ATTENTIVE, DAG, MEMORY, prepare

CASES: list[Settings] = [
    *(dict(model=m, distance=0.2) for m in MEMORY + ATTENTIVE),
    dict(model="holo", hop_transform=True, vectors=True, freeze=True),
    dict(model="holo", holo="correlation"),
    dict(model="holo", dim=17),
    dict(model="holo", encoder="bilstm", distance=0.2),
    dict(model="tensor", task="category", distance=0.2),
    *(dict(model=m) for m in ("nbow", "lstm", "td-lstm")),
    DAG,
]


def chance(oracle: Oracle, example: Example, label: str, presence: torch.Tensor | None = None) -> torch.Tensor:
    return torch.softmax(oracle.run(example, presence).logits, 0)[oracle.model.labels.index(label)]


def check_parts(product: Product, oracle: Oracle, example: Example) -> None:
    answer, trace = product.explain(oracle.model, example, parts=True), oracle.run(example)
    assert len(answer["parts"]) == len(trace.scores)
    away = torch.tensor([min((abs(i - j) for j in example.term), default=0) for i in range(len(example.words))])
    for hop, (parts, scores) in enumerate(zip(answer["parts"], trace.scores)):
        expected = {"scores": scores}
        if trace.shares and len(trace.shares[hop]) > 1:
            expected |= trace.shares[hop]
        if oracle.settings["distance"] and example.term:
            expected |= {"distance": -oracle.settings["distance"] * away.double(), "alone": torch.softmax(scores, 0)}
        shares = parts.pop("shares")
        assert_matches(parts | shares, expected)


def without(example: Example, word: int) -> Example:
    """With a word that neither training nor any lexicon has in that one's place."""
    words = example.marked.split()
    words[word] = re.sub(r"\w+", "zzz", words[word])
    return replace(example, marked=" ".join(words))


def check_leave_one_out(product: Product, oracle: Oracle, example: Example) -> None:
    answer = product.explain(oracle.model, example, method="leave-one-out")
    tried = [i for i in range(len(example.words)) if i not in example.term]
    assert [i for i, effect in enumerate(answer["effects"]) if effect is not None] == tried
    whole = answer["probabilities"][answer["label"]]
    assert_matches(
        {"left": [whole - answer["effects"][i] for i in tried]},
        {"left": torch.stack([chance(oracle, without(example, i), answer["label"]) for i in tried])},
    )


def check_integrated_gradients(product: Product, oracle: Oracle, example: Example) -> None:
    """By Gauss and Legendre's rule, which is not the engine's."""
    answer = product.explain(oracle.model, example, method="integrated-gradients")
    effects = torch.zeros(len(example.words), dtype=torch.float64)
    baseline = chance(oracle, example, answer["label"], effects.clone())
    for node, weight in zip(*numpy.polynomial.legendre.leggauss(20)):
        presence = torch.full_like(effects, (1 + node) / 2, requires_grad=True)
        effects += weight / 2 * torch.autograd.grad(chance(oracle, example, answer["label"], presence), presence)[0]
    assert_matches({key: answer[key] for key in ("effects", "baseline")}, {"effects": effects, "baseline": baseline})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["model"])
def test_explanations(product: Product, case: Settings) -> None:
    settings, vectors = prepare(case, product.folder)
    oracle = Oracle(product.train(for_task(settings["task"], TRAIN), **settings, lr=0), vectors)
    for example in for_task(settings["task"], [TRAIN[1], UNSEEN[0]]):
        check_parts(product, oracle, example)
        check_leave_one_out(product, oracle, example)
        check_integrated_gradients(product, oracle, example)

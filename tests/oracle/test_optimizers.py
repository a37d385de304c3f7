"""A few steps of each optimiser, against torch.optim."""

from functools import partial
from itertools import permutations

import pytest
import torch

from corpus import TRAIN, Example, for_task
from equations import Oracle
from product import TOLERANCE, Model, Product, Settings, Weights, error

EPSILON = 1e-8
ADAGRAD = partial(torch.optim.Adagrad, initial_accumulator_value=0.1, eps=0)
OPTIMIZERS = {"adam": torch.optim.Adam, "adagrad": ADAGRAD, "sgd": torch.optim.SGD}
EXAMPLES = for_task("term", [TRAIN[0], TRAIN[1], TRAIN[4]])
USUAL = dict(dim=6, hidden=5, hops=2, scale=0.5, tau=0.8, class_weights=False, batch=1, dyadic_lr=0.25, l2=0, clip=0)
USUAL |= dict(words_lr=0.5)


def behave_as_sparse_adam(adam: torch.optim.Optimizer, steps_taken: int) -> None:
    """As in SparseAdam and Keras, the bias correction counts the run's steps rather than the row's, and it comes after
    epsilon is added (Kingma and Ba, 2015, the end of section 2)."""
    for group in adam.param_groups:
        group["eps"] = EPSILON / (1 - group["betas"][1] ** (steps_taken + 1)) ** 0.5
        for part in group["params"]:
            zeros = {"exp_avg": torch.zeros_like(part), "exp_avg_sq": torch.zeros_like(part)}
            adam.state[part] = zeros | adam.state[part] | {"step": torch.tensor(float(steps_taken))}


def descend(start: Model, order: tuple[Example, ...]) -> Weights:
    """The weights after a step on each example. Each row of a word table is a parameter, so that it can sit one out."""
    oracle, settings = Oracle(start), start.settings
    tables = {"A", "B", "C"} & oracle.p.keys()
    parts = {name: list(p.detach()) if name in tables else [p.detach()] for name, p in oracle.p.items()}
    paces = {name: settings["dyadic_lr"] if name in ("h1", "h2", "D") else 1 for name in parts}
    paces |= {name: settings["words_lr"] for name in tables}
    groups = [{"params": parts[name], "lr": settings["lr"] * paces[name]} for name in parts]
    # The penalty of Eq. 14 is l2 |θ|², whose gradient is 2 l2 θ.
    optimizer = OPTIMIZERS[settings["optimizer"]](groups, weight_decay=2 * settings["l2"])
    for step, example in enumerate(order):
        gradients = torch.autograd.grad(oracle.loss([example]), list(oracle.p.values()))
        for name, gradient in zip(oracle.p, gradients):
            for part, share in zip(parts[name], gradient if name in tables else [gradient]):
                part.grad = share.clone() if share.any() or settings["update"] == "dense" else None
        if settings["clip"]:
            assert torch.nn.utils.clip_grad_norm_(sum(parts.values(), []), settings["clip"]) > settings["clip"]
        if settings["optimizer"] == "adam":
            behave_as_sparse_adam(optimizer, step)
        optimizer.step()
    return {name: p.detach() for name, p in oracle.p.items()}


@pytest.mark.parametrize("extras", [{}, {"l2": 0.05}, {"clip": 0.02}, {"l2": 0.002, "clip": 0.02}], ids=str)
@pytest.mark.parametrize("model,update", [("holo", "rows"), ("tensor", "dense"), ("lstm", "rows")])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_steps(product: Product, optimizer: str, model: str, update: str, extras: Settings) -> None:
    """The shuffle is the program's secret, so exactly one order of the examples must give its weights."""
    settings = USUAL | extras | dict(optimizer=optimizer, model=model, update=update)
    start = product.train(EXAMPLES, **settings, lr=0)
    # Steps must be large enough not to be lost in the rounding of the weights.
    start.settings["lr"] = 0.2 if optimizer == "adam" else 50 if "clip" in extras else 1
    end = product.train(EXAMPLES, **settings, lr=start.settings["lr"])

    def distance(expected: Weights) -> float:
        return max(error(end.weights[name] - w, expected[name] - w) for name, w in start.weights.items())

    best, second, *_ = sorted(distance(descend(start, order)) for order in permutations(EXAMPLES))
    assert best < TOLERANCE < second

"""The program as a black box: files and settings go in, JSON and safetensors come out."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open

from corpus import Example

Settings = dict[str, Any]
Weights = dict[str, torch.Tensor]

TOLERANCE = 1e-4
UNKNOWN = ""  # row 0 of every table


@dataclass
class Model:
    """What a model file holds, with its weights in double precision."""

    name: str
    settings: Settings
    labels: list[str]
    categories: list[str]
    vocabulary: list[str]
    weights: Weights
    detector: torch.Tensor | None  # by word and category


def load(path: Path, name: str) -> Model:
    with safe_open(path, "pt") as file:
        about = json.loads(file.metadata()["model"])
        tensors = {key: file.get_tensor(key) for key in file.keys()}
    vocabulary = [UNKNOWN, *bytes(tensors["vocabulary"].tolist()).decode().split("\n")[:-1]]
    weights = {key: t.double() for key, t in tensors.items() if t.is_floating_point() and key != "detector"}
    categories = [UNKNOWN, *about["categories"]]
    return Model(name, about["settings"], about["labels"], categories, vocabulary, weights, tensors.get("detector"))


class Product:
    """The program that $DYMEM names, with a folder of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def output(self, *arguments: str | Path, **settings: Any) -> str:
        pairs = [f"{key}={json.dumps(value) if isinstance(value, bool) else value}" for key, value in settings.items()]
        command = [os.environ["DYMEM"], *map(str, arguments), *pairs, f"workspace={self.folder}/workspace", "--json"]
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ask(self, *arguments: str | Path, **settings: Any) -> Any:
        return json.loads(self.output(*arguments, **settings))

    def write(self, name: str, examples: list[Example]) -> Path:
        rows = [example.row() for example in examples]
        with open(self.folder / name, "w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return self.folder / name

    def train(self, examples: list[Example], **settings: Any) -> Model:
        """One epoch, by default of one batch. With lr=0 it gives the seed's starting weights."""
        file = self.write("train.csv", examples)
        usual = dict(train=file, dev=file, epochs=1, batch=len(examples), dropout=0, threads=1)
        usual |= dict(smoothing=0, average=0, calibrate=False)
        name = self.ask("train", **usual | settings)["run"]
        model = load(self.folder / "workspace" / "runs" / name / "model.safetensors", name)
        # The oracle follows what was asked for, whatever the file says was done.
        model.settings |= settings
        return model

    def predict(self, run: str, file: Path) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output("predict", run, file).splitlines()]

    def explain(self, model: Model, example: Example, **options: Any) -> dict[str, Any]:
        aspect = {"aspect": example.category} if example.category else {}
        (answer,) = self.ask("explain", model.name, example.marked, **aspect, **options)
        assert answer["words"] == example.words
        return answer


def error(found: Any, expected: torch.Tensor) -> float:
    """The largest difference, as a share of the largest expected number. Zeros must be met exactly."""
    found = torch.as_tensor(found, dtype=torch.float64)
    assert found.shape == expected.shape
    difference = (found - expected).abs().max()
    return 0 if difference == 0 else (difference / expected.abs().max()).nan_to_num(torch.inf).item()


def assert_matches(found: dict[str, Any], expected: Weights) -> None:
    assert found.keys() == expected.keys()
    errors = {name: error(found[name], value.detach()) for name, value in expected.items()}
    wrong = {name: f"{size:.2g}" for name, size in errors.items() if size > TOLERANCE}
    assert not wrong, wrong

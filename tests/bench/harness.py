"""What every section needs: the files, a timed command and a table."""

import itertools
import json
import os
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
MEMORY_MODELS = ("memnn", "holo", "tensor")
PAPER = ("preset=paper", "update=rows", "hops=4", "slices=4")
ROUNDS = 5

Row = dict[str, Any]  # an example, as `dymem data FILE rows=true` prints it but for its nulls


@dataclass
class Measured:
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def measure(*command: object, env: dict[str, str] | None = None) -> Measured:
    """GNU time starts the command, because a child of this process would inherit its peak memory."""
    began = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Measured(time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout)


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(row) + " |", flush=True)


def find(pattern: str) -> Path:
    found = sorted(Path(os.environ["DYMEM_DATA"]).rglob(pattern), key=lambda path: -path.stat().st_size)
    if not found:
        raise SystemExit(f"there is no {pattern} under $DYMEM_DATA")
    return found[0]


def picked(variable: str, names: Iterable[str]) -> list[str]:
    """Those that the environment variable lists, with commas between, or else all."""
    names = list(names)
    wanted = os.environ[variable].split(",") if os.environ.get(variable) else names
    if not set(wanted) <= set(names):
        raise SystemExit(f"${variable} picks among {', '.join(names)}")
    return wanted


class Bench:
    def __init__(self, binary: str, scratch: Path) -> None:
        self.binary, self.scratch = binary, scratch
        self.files = {
            "train": find("Restaurants_Train_v2.xml"),
            "test": find("Restaurants_Test_Gold.xml"),
            "vectors": find("glove.840B*.txt*"),
        }
        self.settings = [f"{key}={path}" for key, path in self.files.items()]

    def dymem(self, *arguments: object, env: dict[str, str] | None = None) -> Measured:
        return measure(self.binary, *arguments, env=env)

    def train(self, *settings: str) -> Measured:
        return self.dymem("train", *self.settings, *settings, "--json")

    def rows(self, path: Path) -> list[Row]:
        lines = self.dymem("data", path, "rows=true").output.rstrip("\n").split("\n")
        return [{key: value for key, value in json.loads(line).items() if value is not None} for line in lines]

    def write(self, name: str, rows: list[Row]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

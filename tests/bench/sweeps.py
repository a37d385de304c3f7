"""What a sweep costs: beside Optuna with the PyTorch peer, and with nothing to compute.

$DYMEM_TRIALS replaces the race's 100 trials, and $DYMEM_RACES its 3 seeds.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent

# The space of optuna_peer.py, and the recipe that the peer has. Neither side starts from a chosen trial.
SWEEP = """
return dymem.sweep{
  base = {model = "holo", preset = "paper", update = "rows", train = arg[1], dev = arg[2], vectors = arg[3]},
  space = {hops = dymem.int(1, 6), lr = dymem.log(1e-4, 1e-2), l2 = dymem.log(1e-7, 1e-3), batch = "16..64"},
  first = {}, trials = arg[4], seed = arg[5], finalists = arg[6],
}
"""

RACE = ["Seed", "Searcher", "Seconds", "Epochs", "Best dev F1", "Optuna takes"]
OVERHEAD = ["Trials", "ms a trial", "In the last tenth"]


@dataclass
class Outcome:
    seconds: float
    epochs: int
    best: float


def ask(binary: str, *arguments: object) -> Any:
    return json.loads(subprocess.run([binary, *map(str, arguments), "--json"], capture_output=True, check=True).stdout)


def split_as_peer(binary: str, train: Path, scratch: Path) -> list[Path]:
    """torch_peer.prepare() holds out the first 500 examples after this shuffle."""
    read = subprocess.run([binary, "data", train, "rows=true"], capture_output=True, text=True, check=True)
    rows = read.stdout.splitlines(keepends=True)
    random.Random(0).shuffle(rows)
    paths = [scratch / "race-train.jsonl", scratch / "race-dev.jsonl"]
    for path, part in zip(paths, (rows[500:], rows[:500]), strict=True):
        path.write_text("".join(part))
    return paths


def run_dymem(binary: str, scratch: Path, files: list[Path], trials: int, seed: int, finalists: int) -> Outcome:
    """In a new workspace, so that it too has to read the vectors."""
    script, workspace = scratch / "race.lua", scratch / f"race-{seed}-{finalists}"
    script.write_text(SWEEP)
    began = time.perf_counter()
    done = ask(binary, f"workspace={workspace}", "run", script, *files, trials, seed, finalists)["trials"]
    seconds = time.perf_counter() - began
    return Outcome(seconds, sum(trial.get("epochs", 0) for trial in done), max(trial.get("score", 0) for trial in done))


def run_optuna(journal: Path, flags: list[str], trials: int, seed: int, processes: int) -> Outcome:
    """Two cores, as one process of two threads or two of one. Optuna's n_jobs would share Python's lock."""
    peer = [sys.executable, str(HERE / "optuna_peer.py"), "--model=holo", "--tau=0.01", f"--journal={journal}", *flags]
    peer += [f"--threads={2 // processes}", f"--trials={trials // processes}", f"--seed={seed}"]
    began = time.perf_counter()
    running = [subprocess.Popen([*peer, f"--sampler-seed={2 * seed + i}"], stdout=subprocess.PIPE) for i in range(processes)]
    results = [json.loads(process.communicate()[0]) for process in running]
    seconds = time.perf_counter() - began
    return Outcome(seconds, max(each["epochs"] for each in results), max(each["best"] for each in results))


def race(binary: str, scratch: Path, files: dict[str, Path]) -> Iterator[list[str]]:
    trials, races = int(os.environ.get("DYMEM_TRIALS", "100")), int(os.environ.get("DYMEM_RACES", "3"))
    flags = [f"--{key}={path}" for key, path in files.items()]
    own = [*split_as_peer(binary, files["train"], scratch), files["vectors"]]
    trial_run = [*flags, "--epochs=3"]
    processes = min((1, 2), key=lambda n: run_optuna(scratch / f"trial-{n}", trial_run, min(trials, 8), 1, n).seconds)
    for seed in range(1, races + 1):
        peer = run_optuna(scratch / f"study-{seed}", flags, trials, seed, processes)
        for name, outcome in (
            (f"Optuna, {processes} × {2 // processes} threads", peer),
            ("dymem", run_dymem(binary, scratch, own, trials, seed, 0)),
            ("dymem, with its finals", run_dymem(binary, scratch, own, trials, seed, 3)),
        ):
            lead = f"{peer.seconds / outcome.seconds:.1f}×"
            yield [str(seed), name, f"{outcome.seconds:.1f}", str(outcome.epochs), f"{outcome.best:.1f}", lead]


def overhead(binary: str) -> Iterator[list[str]]:
    """It includes the waits for the disk."""
    for trials in (100, 1000, 5000):
        timed = ask(binary, "run", HERE / "overhead.lua", trials)
        last = (timed["marks"][-1] - timed["marks"][-2]) / (trials / 10)
        yield [f"{trials:,}", f"{1000 * timed['seconds'] / trials:.2f}", f"{1000 * last:.2f}"]

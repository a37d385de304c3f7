"""Sweeps: how well they search, and what they cost beside Optuna with the PyTorch peer and with nothing to compute.

$DYMEM_TRIALS replaces the race's 100 trials, and $DYMEM_RACES its 3 seeds.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Bench, measure, table
from workloads import restaurants

# The space of optuna_peer.py, and the recipe that the peer has. Neither side starts from a chosen trial.
SWEEP = """
return dymem.sweep{
  base = {model = "holo", preset = "paper", update = "rows", train = arg[1], dev = arg[2], vectors = arg[3]},
  space = {hops = dymem.int(1, 6), lr = dymem.log(1e-4, 1e-2), l2 = dymem.log(1e-7, 1e-3), batch = "16..64"},
  first = {}, trials = arg[4], seed = arg[5], finalists = arg[6],
}
"""


@dataclass
class Outcome:
    seconds: float
    epochs: int
    best: float


def run_dymem(bench: Bench, files: list[Path], trials: int, seed: int, finalists: int) -> Outcome:
    """In a new workspace, so that it too has to read the vectors."""
    script, workspace = bench.scratch / "race.lua", bench.scratch / f"race-{seed}-{finalists}"
    script.write_text(SWEEP)
    run = bench.dymem(f"workspace={workspace}", "run", script, *files, trials, seed, finalists, "--json")
    done = run.json["trials"]
    return Outcome(run.seconds, sum(trial.get("epochs", 0) for trial in done), max(trial.get("score", 0) for trial in done))


def run_optuna(journal: Path, flags: list[str], trials: int, seed: int, processes: int) -> Outcome:
    """Two cores, as one process of two threads or two of one. Optuna's n_jobs would share Python's lock."""
    peer = [sys.executable, str(HERE / "optuna_peer.py"), "--model=holo", "--tau=0.01", f"--journal={journal}", *flags]
    peer += [f"--threads={2 // processes}", f"--trials={trials // processes}", f"--seed={seed}"]
    began = time.perf_counter()
    running = [subprocess.Popen([*peer, f"--sampler-seed={2 * seed + i}"], stdout=subprocess.PIPE) for i in range(processes)]
    results = [json.loads(process.communicate()[0]) for process in running]
    seconds = time.perf_counter() - began
    return Outcome(seconds, max(each["epochs"] for each in results), max(each["best"] for each in results))


def race(bench: Bench) -> Iterator[list[str]]:
    trials, races = int(os.environ.get("DYMEM_TRIALS", "100")), int(os.environ.get("DYMEM_RACES", "3"))
    rows, scratch = restaurants(bench), bench.scratch
    train, dev = bench.write("race-train", rows.train), bench.write("race-dev", rows.dev)
    files = [train, dev, bench.files["vectors"]]
    flags = [f"--{key}={path}" for key, path in zip(("train", "dev", "vectors"), files)]
    trial_run = [*flags, "--epochs=3"]
    processes = min((1, 2), key=lambda n: run_optuna(scratch / f"trial-{n}", trial_run, min(trials, 8), 1, n).seconds)
    for seed in range(1, races + 1):
        peer = run_optuna(scratch / f"study-{seed}", flags, trials, seed, processes)
        for name, outcome in (
            (f"Optuna, {processes} × {2 // processes} threads", peer),
            ("dymem", run_dymem(bench, files, trials, seed, 0)),
            ("dymem, with its finals", run_dymem(bench, files, trials, seed, 3)),
        ):
            lead = f"{peer.seconds / outcome.seconds:.1f}×"
            yield [str(seed), name, f"{outcome.seconds:.1f}", str(outcome.epochs), f"{outcome.best:.1f}", lead]


def optuna(bench: Bench) -> None:
    table("A sweep of Holo on Restaurants", ["Seed", "Searcher", "Seconds", "Epochs", "Best dev F1", "Lead"], race(bench))


def overhead(bench: Bench) -> None:
    """It includes the waits for the disk."""
    rows = []
    for trials in (100, 1000, 5000):
        timed = bench.dymem("run", HERE / "overhead.lua", trials, "--json").json
        last = (timed["marks"][-1] - timed["marks"][-2]) / (trials / 10)
        rows.append([f"{trials:,}", f"{1000 * timed['seconds'] / trials:.2f}", f"{1000 * last:.2f}"])
    table("A sweep's own cost", ["Trials", "ms a trial", "In the last tenth"], rows)


def search(bench: Bench) -> None:
    rows = []
    for name, regrets in measure(sys.executable, HERE / "search.py", bench.binary).json.items():
        ours, theirs = (statistics.median(regrets[side]) for side in ("dymem", "optuna"))
        rows.append([name, f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.3f}"])
    table("Median regret after 60 trials, over 30 seeds", ["Function", "dymem", "Optuna", "Ratio"], rows)

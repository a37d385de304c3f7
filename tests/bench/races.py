"""Training beside PyTorch and JAX, on the same examples, batches, sizes, optimizer and length cap.

$DYMEM_MODELS, $DYMEM_SHAPES and $DYMEM_PEERS each pick some, with commas between. DYMEM_PEERS=none times dymem alone.
"""

import dataclasses
import functools
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator

import flops
import machines
from harness import HERE, MEMORY_MODELS, PAPER, ROUNDS, Bench, Measured, measure, picked, table
from workloads import MODELS, SHAPES, Workload, lexicon_folder, restaurants, workload

PEERS = ("jax", "torch")
COLUMNS = ["dymem, ms", "JAX, ms", "PyTorch, ms", "Lead", "Of peak", "Peak MB"]
TURNS = 3
CLOSE = 1.3  # a peer that takes this many times as long as the other sits out the last turn


@functools.cache
def timer(machine: machines.Machine) -> subprocess.Popen:
    """It ends when this process does, and closes its input."""
    command = [*machine.launcher, sys.executable, HERE / "timer.py"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def time_peer(peer: str, load: Workload, seconds: float) -> float:
    own = {"threads": load.machine.cores, "evaluate": json.dumps(load.evaluate)}
    if load.model == "dag-lstm":
        own["lexicons"] = lexicon_folder()
    process, flags = timer(load.machine), [f"--{key}={value}" for key, value in (load.settings | own).items()]
    print(json.dumps([peer, flags, seconds]), file=process.stdin, flush=True)
    return float(process.stdout.readline() or sys.exit(f"{peer} failed"))


def time_dymem(bench: Bench, load: Workload, epochs: int) -> tuple[float, Measured]:
    settings = load.settings | {"preset": "paper", "length_cap": 95, "epochs": epochs, "patience": 0, "name": "timed"}
    if load.model == "dag-lstm":
        settings["lexicons"] = "nrc-hashtag,mpqa"
    run = measure(*load.machine.launcher, bench.binary, "train", *(f"{k}={v}" for k, v in settings.items()), "--json")
    bench.dymem("remove", "timed")
    if load.evaluate:
        return run.json["dev_s"] / (epochs + 1), run  # it also scores the starting weights
    # Under update=dense, rows take the steps that they owe just before dev is scored.
    return run.json["epoch_s"] + (run.json["dev_s"] / epochs if settings["update"] == "dense" else 0), run


def race(bench: Bench, load: Workload, seconds: float) -> list[str]:
    """Turns of about that many seconds alternate, so that a drifting machine treats the programs alike."""
    peers = [peer for peer in picked("DYMEM_PEERS", (*PEERS, "none")) if peer in PEERS]
    theirs = {peer: [] for peer in peers if (peer, load.model) != ("jax", "td-lstm")}
    ours, epochs = [], 3
    for _ in range(TURNS):
        taken, run = time_dymem(bench, load, epochs)
        ours.append(taken)
        epochs = min(max(3, round(seconds / run.json["epoch_s"])), 25)
        for peer, times in theirs.items():
            if len(times) < TURNS - 1 or min(times) < CLOSE * min(map(min, theirs.values())):
                times.append(time_peer(peer, load, seconds))
    taken, medians = statistics.median(ours), {peer: statistics.median_low(times) for peer, times in theirs.items()}
    return [
        f"{1000 * taken:,.1f}",
        *(f"{1000 * medians[peer]:,.1f}" if peer in medians else "" for peer in PEERS),
        f"{min(medians.values()) / taken:.1f}×" if medians else "",
        f"{100 * flops.count(load) / taken / machines.peak(load.machine, bench.scratch):.0f}%",
        f"{run.megabytes:.0f}",
    ]


def epochs(bench: Bench) -> None:
    """Where $OPENBLAS_CORETYPE is set, dymem is also timed with it. Neither peer uses OpenBLAS."""
    core = os.environ.get("OPENBLAS_CORETYPE")

    def row(model: str) -> list[str]:
        load = workload(bench, model)
        cells = [f"`{model}`", *race(bench, load, 1.5)]
        if core:
            load.machine = dataclasses.replace(load.machine, switches=(("OPENBLAS_CORETYPE", core),))
            cells.append(f"{1000 * statistics.median(time_dymem(bench, load, 3)[0] for _ in range(TURNS)):,.1f}")
        return cells

    header = ["Model", *COLUMNS, *[f"dymem with {core}, ms"] * bool(core)]
    table("An epoch", header, map(row, picked("DYMEM_MODELS", MODELS)))


def shapes(bench: Bench) -> None:
    def rows() -> Iterator[list[str]]:
        for name in picked("DYMEM_SHAPES", SHAPES):
            for model in picked("DYMEM_MODELS", MODELS):
                if model in (*MEMORY_MODELS, *SHAPES[name].also.split()):
                    load = workload(bench, model, SHAPES[name])
                    yield [name, f"`{model}`", f"{len(load.rows):,}", *race(bench, load, 0.2)]

    table("An epoch, with one factor changed", ["Shape", "Model", "Examples", *COLUMNS], rows())


def commands(bench: Bench) -> None:
    """Each reads the same files, trains for 10 epochs with dev scored after each, saves the best, and scores test.
    The first command in a workspace also imports the vectors. dymem has its median, and PyTorch its better of two."""
    rows, launcher, workspace = restaurants(bench), machines.WHOLE.launcher, bench.scratch / "commands"
    parts = {"train": rows.train, "dev": rows.dev, "test": bench.rows(bench.files["test"])}
    files = [f"{part}={bench.write(part, examples)}" for part, examples in parts.items()]

    def row(model: str) -> list[str]:
        shared = [*files, f"vectors={bench.files['vectors']}", f"model={model}", "epochs=10", "patience=0"]
        ours = [*launcher, bench.binary, "train", *PAPER, *shared, f"workspace={workspace}"]
        peer = [*launcher, sys.executable, HERE / "torch_peer.py", *(f"--{each}" for each in shared)]
        turns = []
        for _ in range(ROUNDS):
            shutil.rmtree(workspace, ignore_errors=True)
            turns.append([measure(*ours).seconds for _ in range(2)])
        first, again = map(statistics.median, zip(*turns))
        theirs = min(measure(*peer, f"--output={workspace}/peer.pt").seconds for _ in range(2))
        return [f"`{model}`", f"{again:.2f}", f"{theirs:.1f}", f"{theirs / again:.1f}×", f"{theirs / first:.1f}×"]

    models = (model for model in picked("DYMEM_MODELS", MODELS) if model in MEMORY_MODELS)
    table("A whole `train`", ["Model", "dymem, s", "PyTorch, s", "Lead", "Lead, new workspace"], map(row, models))

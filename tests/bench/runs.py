"""Many runs, runs at once, and long ones."""

import json
import os
import random
import shlex
import statistics
import time
from pathlib import Path

from harness import ROUNDS, Bench, table
from screen import opened


def listing(bench: Bench) -> None:
    """Copies of one real run, each with scores and settings of its own. The first listing writes the index."""
    count, draw, workspace = 10_000, random.Random(1), bench.scratch / "many"
    bench.train("epochs=1", "name=first", f"workspace={workspace}")
    record = json.loads((workspace / "runs/first/run.json").read_text())
    for number in range(1, count):
        record["settings"] |= {"lr": 10 ** draw.uniform(-4, -2), "hops": draw.randint(1, 8), "seed": number}
        record["started"] = f"2026-01-01T00:00:00.{number:06}Z"
        record |= {"epochs": draw.randint(5, 25), "epoch_s": draw.random(), "seconds": draw.uniform(1, 9)}
        for part in ("dev", "test"):
            record[part] |= {score: draw.uniform(0, 100) for score in ("f1", "accuracy", "loss")}
        (workspace / f"runs/holo-{number}").mkdir()
        (workspace / f"runs/holo-{number}/run.json").write_text(json.dumps(record, indent=2))
    first, *runs = (bench.dymem("runs", f"workspace={workspace}") for _ in range(1 + ROUNDS))
    with opened(bench.binary, str(workspace)) as workbench:  # which reopens at the view that it left
        workbench.expect("dymem>")
        workbench.send("view runs\r")
        workbench.expect("10,000 runs ")
        workbench.drain(1)
    screens = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        with opened(bench.binary, str(workspace)) as workbench:
            workbench.expect("finished")
            screens.append(time.perf_counter() - began)
    seconds = (first.seconds, statistics.median(run.seconds for run in runs), statistics.median(screens))
    row = [f"{count:,}", *(f"{each:.2f}" for each in seconds), f"{runs[0].megabytes:.0f}"]
    table("Listing runs", ["Runs", "`runs`, no index, s", "`runs`, s", "To the Runs view, s", "Peak MB"], [row])


def sharing(bench: Bench) -> None:
    rows = []
    for model in ("holo", "tensor", "lstm"):
        settings = (f"model={model}", f"epochs={2 if model == 'lstm' else 10}", "patience=0")
        apart, together = [], []
        for _ in range(ROUNDS):
            apart.append(sum(bench.train(*settings, f"seed={seed}").seconds for seed in (1, 2)))
            together.append(bench.train(*settings, "seeds=2").seconds)
        rows.append([model, *(f"{statistics.median(each):.2f}" for each in (apart, together))])
    table("Two runs on two cores", ["Model", "One after the other, s", "At once, s"], rows)


def checkpoints(bench: Bench) -> None:
    """Each run has as many epochs as take about a minute."""
    rows = []
    for model in ("holo", "tensor", "lstm"):
        epochs = round(60 / bench.train(f"model={model}", "epochs=3").json["epoch_s"])
        run = bench.train(f"model={model}", f"epochs={epochs}", "patience=0").json
        spent = run.get("checkpoint_s", 0)
        rows.append([model, f"{run['seconds']:.0f}", f"{spent:.2f}", f"{100 * spent / run['seconds']:.1f}%"])
    table("Checkpoints", ["Model", "Run, s", "Checkpoints, s", "Share"], rows)


def session(bench: Bench) -> None:
    """One run trains throughout, while short ones come and go and every view is visited. It lasts for
    $DYMEM_SESSION_S seconds, or an hour."""
    seconds, workspace = float(os.environ.get("DYMEM_SESSION_S", "3600")), bench.scratch / "session"
    bench.train("epochs=1", "name=first", f"workspace={workspace}")
    settings, rows = shlex.join(bench.settings), []
    tour = ["show first", "view runs", "show long", "view attention", "explain Lovely [staff]", "view train"]
    with opened(bench.binary, str(workspace)) as workbench:
        workbench.expect("dymem>")
        workbench.send(f"train {settings} epochs=1000000 patience=0 name=long\r")
        began = time.monotonic()
        for sixth in range(1, 7):
            resident = []
            while time.monotonic() - began < seconds * sixth / 6:
                for line in ["train data=demo dim=16 epochs=1 name=short", *tour, "remove short"]:
                    workbench.send(f"{line}\r")
                    workbench.drain(0.5)
                    pages = int(Path(f"/proc/{workbench.pid}/statm").read_text().split()[1])
                    resident.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
            points = (workspace / "runs/long/metrics.jsonl").read_bytes().count(b"\n") - 1
            rows.append([f"{seconds * sixth / 360:.1f}", f"{points:,}", f"{statistics.median(resident):.1f}"])
    table("A long session", ["Minutes", "Points recorded", "Median resident MB"], rows)

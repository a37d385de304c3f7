#!/usr/bin/env python3
"""Times the frame that follows a key, with a curve of a million points, 10,000 runs and 100,000
examples, and prints one line of JSON: the median and the worst of each key, in milliseconds.

usage: browse.py BINARY
"""

import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from screen import LETTERS, Workbench, opened

POINTS = 1_000_000
RUNS = 10_000
EXAMPLES = 100_000
EPOCHS = 2
PRESSES = 40
CHART_KEYS = {"redraw": [""], "cursor": ["\033[1;2C"], "zoom": ["\033[1;2A", "\033[1;2B"], "smoothing": ["\033s"]}
RUNS_KEYS = {"redraw": [""], "select": ["\033[18~"], "sort": ["\033o"]}
ERRORS_KEYS = {"example": ["\033[B"], "cell": ["\033[C"], "slice": ["\033o"]}


def train(binary: str, workspace: str) -> Path:
    command = [binary, "train", "data=demo", f"epochs={EPOCHS}", "dim=16", "name=seed", f"workspace={workspace}"]
    subprocess.run(command, check=True, capture_output=True)
    return Path(workspace) / "runs" / "seed"


def lengthen_curve(run: Path) -> None:
    noise = random.Random(1)
    kept = [line for line in (run / "metrics.jsonl").read_text().splitlines() if "train_loss" not in line]
    epochs = (EPOCHS * (i + 1) / POINTS for i in range(POINTS))
    added = [json.dumps({"epoch": epoch, "train_loss": math.exp(-epoch) + noise.random() / 5}) for epoch in epochs]
    (run / "metrics.jsonl").write_text("\n".join([*kept, *added, ""]))


def multiply(run: Path) -> None:
    draw = random.Random(1)
    record = json.loads((run / "run.json").read_text())
    for number in range(1, RUNS):
        record["settings"] |= {"lr": round(draw.uniform(1e-4, 1e-2), 5), "hops": draw.randint(1, 4), "seed": number}
        record["dev"]["f1"], record["test"]["f1"] = draw.uniform(50, 80), draw.uniform(50, 80)
        record["started"] = f"2026-01-01T00:00:00.{number:06}Z"
        copy = run.with_name(f"holo-{number}")
        copy.mkdir()
        (copy / "run.json").write_text(json.dumps(record))
        for name in ("metrics.jsonl", "model.safetensors"):
            (copy / name).symlink_to(run / name)


def enlarge_dev(run: Path) -> None:
    header, *lines = (run / "dev.jsonl").read_text().splitlines()
    rows = (json.loads(lines[i % len(lines)]) for i in range(EXAMPLES))
    added = [json.dumps(row | {"text": f"{row['text']} {i // len(lines)}"}) for i, row in enumerate(rows)]
    (run / "dev.jsonl").write_text("\n".join([header, *added, ""]))
    record = json.loads((run / "run.json").read_text())
    record["dev"]["examples"] = EXAMPLES
    (run / "run.json").write_text(json.dumps(record))


def frames_ms(workbench: Workbench, keys: list[str]) -> list[float]:
    """A letter follows each key. The prompt is the last row to be sent, so its echo ends the frame."""
    times = []
    for press in range(PRESSES):
        letter = LETTERS[press % len(LETTERS)]
        workbench.drain(0.08)
        start = time.perf_counter()
        workbench.send(f"\x15{keys[press % len(keys)]}{letter}")
        workbench.expect(letter)
        times.append(1e3 * (time.perf_counter() - start))
    return [round(statistics.median(times), 1), round(max(times), 1)]


def measure(binary: str) -> dict[str, list[float]]:
    figures = {}
    cases = (
        ("a million points", lengthen_curve, "1", "", CHART_KEYS),
        ("10,000 runs", multiply, "4", "", RUNS_KEYS),
        ("100,000 examples", enlarge_dev, "3", "mistakes", ERRORS_KEYS),
    )
    for title, enlarge, view, sign, keys in cases:
        with tempfile.TemporaryDirectory() as workspace:
            enlarge(train(binary, workspace))
            with opened(binary, workspace) as workbench:
                workbench.expect("dymem>")
                workbench.send(f"\033{view}")
                workbench.expect(sign)
                workbench.drain(1)
                figures |= {f"{title}: {name}": frames_ms(workbench, presses) for name, presses in keys.items()}
    return figures


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(json.dumps(measure(sys.argv[1])))

#!/usr/bin/env python3
"""Times the Attention view as a sentence is typed, counts what each view sends, and prints one line of JSON.

usage: attention.py BINARY TRAIN-SETTINGS...
"""

import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time

from screen import LETTERS, Workbench, opened

MODELS = ("holo", "tensor", "memnn")
SENTENCE = "Nice [place] but the [burgers] were awful "
ROWS = 2 * len(MODELS)
KEYS = 200
WATCH_S = 4.0
VIEWS = ("train", "attention", "errors", "runs", "sweep", "log")
METHODS = ("attention", "leave-one-out", "integrated-gradients")


def recolour_ms(workbench: Workbench) -> list[float]:
    """From a letter's key until it has been drawn in the prompt and in every row."""
    times = []
    pauses = random.Random(1)
    for key in range(KEYS):
        letter = LETTERS[key % len(LETTERS)]
        if letter == LETTERS[0]:
            workbench.send("\x15" + SENTENCE)
            workbench.drain(0.2)
        workbench.drain(pauses.uniform(0.02, 0.05))
        seen, start = b"", time.perf_counter()
        workbench.send(letter)
        while seen.count(letter.encode()) <= ROWS:
            if time.perf_counter() - start > 10:
                sys.exit(f"attention.py: {letter} never reached every row")
            seen += workbench.read(1)
        times.append(1e3 * (time.perf_counter() - start))
    workbench.send("\x15")
    return times


def kb_per_s(workbench: Workbench, command: str) -> float:
    workbench.send(f"/{command}\r")
    workbench.drain(1)
    return workbench.drain(WATCH_S) / WATCH_S / 1e3


def measure(binary: str, settings: list[str]) -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as workspace:
        for model in MODELS:
            trained = (*settings, f"model={model}", f"name={model}", "epochs=2", f"workspace={workspace}")
            subprocess.run([binary, "train", *trained], check=True, capture_output=True)
        with opened(binary, workspace) as workbench:
            workbench.expect("dymem>")
            workbench.send(f"train {shlex.join(settings)} model=holo epochs=100000 patience=0 name=live\r")
            workbench.expect("live started")
            workbench.send(f"pin {SENTENCE}\r")
            for view in VIEWS:
                figures[f"live_{view}_kb_s"] = kb_per_s(workbench, f"view {view}")
            figures["live_parts_kb_s"] = kb_per_s(workbench, "attention parts=true weights=true hop=all")
            workbench.send("/unpin\r/attention\r")
            for method in METHODS:
                workbench.send(f"/attention models={','.join(MODELS)} hop=last method={method}\r")
                times = recolour_ms(workbench)
                figures[f"{method}_p50_ms"] = statistics.median(times)
                figures[f"{method}_p99_ms"] = statistics.quantiles(times, n=100)[98]
            workbench.send(f"{SENTENCE}\r/stop live\r")
            while workbench.drain(2):
                pass
            figures["still_bytes"] = workbench.drain(WATCH_S)
    return figures


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(json.dumps({name: round(value, 2) for name, value in measure(sys.argv[1], sys.argv[2:]).items()}))

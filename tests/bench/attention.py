#!/usr/bin/env python3
"""Times the Attention view as a sentence is typed, counts what each view sends, and prints one line of JSON.

usage: attention.py BINARY TRAIN-SETTINGS...
"""

import itertools
import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from screen import LETTERS, Workbench, opened

MODELS = ("holo", "tensor", "memnn")
SENTENCE = "Nice [place] but the [burgers] were awful "
KEYS = 200
PINS = 200
LONG_TAIL = " the soup was good and we liked the wine but it came late and cold ." * 150
ENCODERS = ("none", "bilstm")
WATCH_S = 4.0
VIEWS = ("train", "attention", "errors", "runs", "sweep", "log")
METHODS = ("attention", "leave-one-out", "integrated-gradients")


def recolour_ms(workbench: Workbench, keys: int, tail: str = "") -> list[float]:
    """From a letter's key until it has been drawn in the prompt and in every row. `tail` follows the cursor."""
    times, rows = [], len(MODELS) * (1 if tail else 2)  # a long text leaves room for one aspect
    pauses = random.Random(1)
    for key in range(keys):
        letter = LETTERS[key % len(LETTERS)]
        if letter == LETTERS[0]:
            workbench.send("\x05\x15")
            workbench.paste(tail)
            workbench.send("\x01" + SENTENCE)
            workbench.drain(0.3)
        workbench.drain(pauses.uniform(0.02, 0.05))
        seen, start = b"", time.perf_counter()
        workbench.send(letter)
        while seen.count(letter.encode()) <= rows:
            if time.perf_counter() - start > 10:
                sys.exit(f"attention.py: {letter} never reached every row")
            seen += workbench.read(1)
        times.append(1e3 * (time.perf_counter() - start))
    workbench.send("\x05\x15")
    return times


def latencies(workbench: Workbench) -> Iterator[tuple[str, list[float]]]:
    def choose(encoder: str, method: str) -> None:
        models = ",".join(f"{model}-{encoder}" for model in MODELS)
        workbench.send(f"/attention models={models} hop=last method={method}\r")

    for encoder, method in itertools.product(ENCODERS, METHODS):
        choose(encoder, method)
        yield f"{method}, encoder={encoder}", recolour_ms(workbench, KEYS)
    for encoder in ENCODERS:
        choose(encoder, "attention")
        yield f"2,400 words, encoder={encoder}", recolour_ms(workbench, KEYS // 4, LONG_TAIL)
    for day in range(PINS):
        workbench.send(f"/pin The [staff] were lovely on day {day} but the soup was cold\r")
        workbench.drain(0.005)
    yield f"{PINS} pins, encoder={ENCODERS[-1]}", recolour_ms(workbench, KEYS // 4)
    workbench.send("/unpin\r")


def kb_per_s(workbench: Workbench, command: str) -> float:
    workbench.send(f"/{command}\r")
    workbench.drain(1)
    return workbench.drain(WATCH_S) / WATCH_S / 1e3


def measure(binary: str, settings: list[str]) -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as workspace:
        for model, encoder in itertools.product(MODELS, ENCODERS):
            own = (f"model={model}", f"encoder={encoder}", f"name={model}-{encoder}", "epochs=2", f"workspace={workspace}")
            subprocess.run([binary, "train", *settings, *own], check=True, capture_output=True)
        with opened(binary, workspace) as workbench:
            workbench.expect("dymem>")
            workbench.send(f"train {shlex.join(settings)} model=holo epochs=100000 patience=0 name=live\r")
            workbench.expect("live started")
            workbench.send(f"pin {SENTENCE}\r")
            for view in VIEWS:
                figures[f"live_{view}_kb_s"] = kb_per_s(workbench, f"view {view}")
            figures["live_parts_kb_s"] = kb_per_s(workbench, "attention parts=true weights=true hop=all")
            workbench.send("/unpin\r/attention\r")
            for case, times in latencies(workbench):
                figures[f"{case}: median, ms"] = statistics.median(times)
                figures[f"{case}: 99th percentile, ms"] = statistics.quantiles(times, n=100, method="inclusive")[98]
            workbench.send(f"{SENTENCE}\r/stop live\r")
            while workbench.drain(2):
                pass
            figures["still_bytes"] = workbench.drain(WATCH_S)
    return figures


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(json.dumps({name: round(value, 2) for name, value in measure(sys.argv[1], sys.argv[2:]).items()}))

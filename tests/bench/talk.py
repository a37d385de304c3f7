#!/usr/bin/env python3
"""Gives the bundled talk on a pseudo-terminal, and prints one line of JSON.

usage: talk.py BINARY
"""

import json
import sys
import tempfile
import time

from screen import Workbench, opened

# For each scene after the title, a word that shows when it is whole.
LIVE = "0.3"  # a probability, under weights that are still random
SCENES = ("depends", "hop;", LIVE, "ranking", "gold", "Tensor", "convolution", "leave-one-out", "snooty", "dymem>")
LIVE_S = 24


def ready_s(binary: str, workspace: str) -> float:
    start = time.perf_counter()
    with opened(binary, workspace, "talk") as talk:
        talk.expect("clicker")
        return time.perf_counter() - start


def step_ms(talk: Workbench, words: str) -> float:
    start = time.perf_counter()
    talk.send("\x1b[6~")
    talk.expect(words)
    return 1e3 * (time.perf_counter() - start)


def measure(binary: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as workspace:
        figures = {"first_ready_s": ready_s(binary, workspace), "next_ready_s": ready_s(binary, workspace)}
        steps, still = [], 0
        with opened(binary, workspace, "talk") as talk:
            talk.expect("clicker")
            for words in SCENES:
                steps.append(step_ms(talk, words))
                talk.drain(0.3)
                if words == LIVE:
                    seconds = [talk.drain(1) for _ in range(LIVE_S)]
                else:
                    still += talk.drain(1)
    return figures | {
        "worst_step_ms": max(steps),
        "still_bytes": still,
        "live_mean_kb_s": sum(seconds) / LIVE_S / 1e3,
        "live_worst_kb_s": max(seconds) / 1e3,
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(json.dumps({name: round(value, 2) for name, value in measure(sys.argv[1]).items()}))

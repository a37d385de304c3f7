#!/usr/bin/env python3
"""Times the workbench on a pseudo-terminal, and prints one line of JSON.

usage: screen.py BINARY TRAIN-SETTINGS...
"""

import fcntl
import json
import os
import pty
import random
import select
import shlex
import statistics
import struct
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

STARTS = 11
KEYS = 500
IDLE_S = 5.0
# Nothing else on the screen has these letters, so their echo cannot be mistaken.
LETTERS = "αβγδεζηθ"


@dataclass
class Workbench:
    pid: int
    terminal: int

    def send(self, text: str) -> None:
        os.write(self.terminal, text.encode())

    def paste(self, text: str) -> None:
        """It reads between pieces, or each side would wait for the other."""
        text = f"\x1b[200~{text}\x1b[201~"
        for start in range(0, len(text), 1000):
            self.send(text[start : start + 1000])
            self.drain(0.002)

    def read(self, seconds: float) -> bytes:
        ready, _, _ = select.select([self.terminal], [], [], max(seconds, 0))
        return os.read(self.terminal, 1 << 16) if ready else b""

    def expect(self, text: str) -> None:
        seen, deadline = b"", time.monotonic() + 60
        while text.encode() not in seen:
            if time.monotonic() > deadline:
                sys.exit(f"screen.py: the screen never showed {text!r}")
            seen = seen[-64:] + self.read(1)

    def drain(self, seconds: float) -> int:
        """Reads for that long, and returns how many bytes came."""
        count, deadline = 0, time.monotonic() + seconds
        while time.monotonic() < deadline:
            count += len(self.read(deadline - time.monotonic()))
        return count

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def opened(binary: str, workspace: str, *arguments: str) -> Iterator[Workbench]:
    pid, terminal = pty.fork()
    if pid == 0:
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
        given = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "DYMEM_WORKSPACE": workspace}
        os.execve(binary, [binary, *arguments], os.environ | given)
    try:
        yield Workbench(pid, terminal)
    finally:
        os.close(terminal)
        os.waitpid(pid, 0)


def first_frame_ms(binary: str) -> float:
    with tempfile.TemporaryDirectory() as workspace:
        start = time.perf_counter()
        with opened(binary, workspace) as workbench:
            workbench.expect("dymem>")
            return 1e3 * (time.perf_counter() - start)


def echo_ms(workbench: Workbench) -> list[float]:
    times = []
    pauses = random.Random(1)
    for key in range(KEYS):
        letter = LETTERS[key % len(LETTERS)]
        if letter == LETTERS[0]:
            workbench.send("\x15")
        workbench.drain(pauses.uniform(0.005, 0.03))
        start = time.perf_counter()
        workbench.send(letter)
        workbench.expect(letter)
        times.append(1e3 * (time.perf_counter() - start))
    workbench.send("\x15")
    return times


def measure(binary: str, settings: list[str]) -> dict[str, float]:
    starts = [first_frame_ms(binary) for _ in range(STARTS)]
    with tempfile.TemporaryDirectory() as workspace, opened(binary, workspace) as workbench:
        workbench.expect("dymem>")
        workbench.send("stop\r")  # the demo
        workbench.drain(1)
        workbench.send(f"train {shlex.join(settings)} epochs=100000 patience=0 name=timed\r")
        workbench.expect("★")
        workbench.drain(2)
        busy, start = workbench.cpu_seconds(), time.monotonic()
        times = echo_ms(workbench)
        busy = (workbench.cpu_seconds() - busy) / (time.monotonic() - start)
        workbench.send("stop\r")
        while workbench.drain(2):
            pass
        before = workbench.cpu_seconds()
        idle_bytes = workbench.drain(IDLE_S)
        idle = (workbench.cpu_seconds() - before) / IDLE_S
    return {
        "first_frame_ms": statistics.median(starts),
        "echo_p50_ms": statistics.median(times),
        "echo_p99_ms": statistics.quantiles(times, n=100)[98],
        "training_cpu_percent": 100 * busy,
        "idle_cpu_percent": 100 * idle,
        "idle_bytes": idle_bytes,
    }


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    figures = measure(sys.argv[1], sys.argv[2:])
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))

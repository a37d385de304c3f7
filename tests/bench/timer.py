#!/usr/bin/env python3
"""Times the peers for races.py, in one process, because importing them takes longer than a race.

It reads lines of JSON, [PEER, FLAGS, SECONDS], and answers each with an epoch's seconds, from that long a time of work.
A peer goes on from where it was if the flags are the same as before. Its first step, which compiles, is not timed.
"""

import gc
import json
import statistics
import sys
import time
from collections.abc import Iterator

import jax_peer
import torch_peer

PEERS = {"jax": jax_peer, "torch": torch_peer}
FEWEST_STEPS = 7


def epoch_seconds(passes: Iterator[float], seconds: float) -> float:
    """From the median pass, which is a step or a whole epoch. It takes enough steps to outvote a stall."""
    paces, share, end = [], 0.0, time.perf_counter() + seconds
    while (began := time.perf_counter()) < end or (share < 1 and len(paces) < FEWEST_STEPS):
        share = next(passes)
        paces.append((time.perf_counter() - began) / share)
    return statistics.median(paces)


def main() -> None:
    running, last = {}, None
    for line in sys.stdin:
        peer, flags, seconds = json.loads(line)
        if flags != last:
            running, last = {}, flags
        if peer not in running:
            running[peer] = PEERS[peer].passes(torch_peer.arguments().parse_args(flags))
            next(running[peer])
            gc.freeze()  # so that no collection walks the data while it is timed
        print(epoch_seconds(running[peer], seconds), flush=True)
    gc.unfreeze()


if __name__ == "__main__":
    main()

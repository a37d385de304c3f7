#!/usr/bin/env python3
"""Measures dymem beside its peers, and prints Markdown tables.

usage: bench.py BINARY [SECTION...]

$DYMEM_DATA names a folder with the catalogue's data sets and lexicons, as `dymem fetch` lays them
out, and GloVe's 300-number vectors as text.
"""

import importlib.metadata
import os
import sys
import tempfile
from pathlib import Path

import files
import machines
import races
import recipes as shipped
import runs
import sweeps
import views
from harness import Bench, measure, table


def recipes(bench: Bench) -> None:
    """The tweets' lexicons are NRC's, MPQA, and one learned from distantly labelled tweets."""
    learned, sides = bench.scratch / "distant.txt", ("positive=joy", "negative=anger,disgust,fear,sadness")
    bench.dymem("lexicon", "sentiment140,emotions", *sides, f"output={learned}")
    rows = shipped.rows(bench.dymem, f"vectors={bench.files['vectors']}", f"nrc-hashtag,mpqa,{learned}")
    table("The shipped recipes, as means over seeds", shipped.HEADER, rows)


USUAL = (
    *(races.epochs, races.shapes, races.commands),
    *(views.screen, views.browse, views.attention, views.explain, views.talk),
    *(files.predict, files.scaling, files.vectors, files.lexicon),
    *(sweeps.search, sweeps.optuna, sweeps.overhead),
    *(runs.listing, runs.sharing, runs.checkpoints),
)
LONG = (recipes, runs.session)  # half an hour, and an hour


def describe(bench: Bench) -> None:
    facts = measure(*machines.WHOLE.launcher, bench.binary, "doctor", "--json").json
    peak = machines.peak(machines.WHOLE, bench.scratch) / 1e9
    peers = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in races.PEERS)
    blas = " ".join(facts["blas"].split()[:2])
    print(f"{facts['cores']} cores of {facts['cpu']}, with a measured peak of {peak:.0f} GFLOP/s.")
    print(f"dymem {facts['version']} ({facts['kernel']}), {blas} ({facts['blas_core']}), {peers}.")


def cache_for_peers(folder: Path) -> None:
    """Without bytecode, a PyTorch command takes seconds longer to start. JAX's compiling is never timed."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    os.environ["JAX_COMPILATION_CACHE_DIR"] = str(folder / "jax")
    os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"


def main() -> None:
    sections = {section.__name__: section for section in USUAL + LONG}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(sections) or "DYMEM_DATA" not in os.environ:
        raise SystemExit(f"{__doc__}Sections: {', '.join(sections)}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    cache_for_peers(Path(sys.argv[1]).resolve().parent / "peers")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DYMEM_WORKSPACE"] = f"{scratch}/workspace"
        bench = Bench(sys.argv[1], Path(scratch))
        describe(bench)
        for section in [sections[name] for name in sys.argv[2:]] or USUAL:
            section(bench)


if __name__ == "__main__":
    main()

"""Checks the CUDA back end on a card, and prints one table.

usage: check.py BUILD [--rehearse]

$DYMEM_DATA names a folder with the files in DATA, anywhere within it. --rehearse goes through the
same motions on the CPU shim at tiny sizes: it tests this script, and says nothing of any GPU.
The exit status is 1 if a check failed, but not if one was not run or a speed target was missed.
"""

import contextlib
import gzip
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MODELS = ("nbow", "memnn", "holo", "tensor", "lstm", "td-lstm", "at-lstm", "atae-lstm", "dag-lstm")
DATA = {
    "train": "Restaurants_Train_v2.xml",
    "test": "Restaurants_Test_Gold.xml",
    "vectors": "glove.840B*.txt*",
    "debates": "debates/train.tsv.gz",
    "unigrams": "nrc-hashtag/unigrams-pmilexicon.txt.gz",
    "bigrams": "nrc-hashtag/bigrams-pmilexicon.txt.gz",
    "mpqa": "mpqa/subjclueslen1-HLTEMNLP05.tff",
}
SECONDS = 460  # for everything; whatever does not fit is reported as not run
LEAD, TRIALS, THROUGHPUT = 2, 32, 10  # the targets
DEBATE_WORDS = 50

Row = tuple[str, str, str]  # what was checked, what was found, and the verdict


class NotRunError(Exception):
    pass


class FailedError(Exception):
    pass


@dataclass
class Workload:
    name: str
    models: list[str]
    shared: list[str]  # settings that the peers take as flags
    ours: list[str]
    theirs: list[str]


def find_data() -> dict[str, Path]:
    folder = Path(os.environ.get("DYMEM_DATA") or sys.exit(__doc__)).resolve()
    found = {name: sorted(folder.rglob(each), key=lambda path: path.stat().st_size) for name, each in DATA.items()}
    for name, paths in found.items():
        if not paths:
            raise SystemExit(f"there is no {DATA[name]} under $DYMEM_DATA")
    return {name: paths[-1] for name, paths in found.items()}


def last_line(text: str) -> str:
    return (text.strip().splitlines() or ["no output"])[-1]


def attempt(name: str, check: Callable[..., tuple[str, str]], *arguments: Any) -> Row:
    print(f"checking {name}", file=sys.stderr, flush=True)
    try:
        return name, *check(*arguments)
    except NotRunError as reason:
        return name, str(reason), "not run"
    except FailedError as reason:
        return name, str(reason), "FAILED"


class Check:
    def __init__(self, build: Path, scratch: Path, rehearsal: bool) -> None:
        self.programs, self.scratch, self.rehearsal = build / "tests/cuda", scratch, rehearsal
        self.deadline = time.monotonic() + SECONDS
        module = self.programs / "shim.so" if rehearsal else build / "dymem-cuda.so"
        self.env = os.environ | {"DYMEM_CUDA_MODULE": str(module), "DYMEM_WORKSPACE": str(scratch)}
        if (ROOT / "lib").is_dir():  # a bundle's
            self.env["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [f"{ROOT}/lib", os.getenv("LD_LIBRARY_PATH")]))
        self.card = self.run(self.programs / "checker").strip()
        self.data = find_data()
        self.sizes = ["dim=8", "hidden=4", "hops=1"] * rehearsal
        if rehearsal:
            self.data |= dict.fromkeys(("train", "test"), ROOT / "share/demo/test.xml")

    def left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.01)

    def run(self, *command: object, most: float = SECONDS, **env: str) -> str:
        words, limit = list(map(str, command)), min(most, self.left())
        with subprocess.Popen(
            words, cwd=ROOT, env=self.env | env, stdout=PIPE, stderr=PIPE, text=True, start_new_session=True
        ) as child:
            try:
                printed, errors = child.communicate(timeout=limit)
            except subprocess.TimeoutExpired:
                raise NotRunError(f"not finished in {limit:.0f} s") from None
            finally:  # or what a sanitizer started would go on sharing the card with the timings
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
        if child.returncode:
            print(printed, errors, sep="", end="", file=sys.stderr)
            # A sanitizer sums up on stdout, while the tests under it report on stderr that they passed.
            findings = re.search(r"SUMMARY: [1-9].*", printed)
            raise FailedError(findings[0] if findings else last_line(errors or printed))
        return printed

    def train(self, model: str, *settings: str, runs: int = 1) -> Any:
        lexicons = ",".join(str(self.data[name]) for name in ("mpqa", "unigrams", "bigrams")[: 3 - 2 * self.rehearsal])
        settings += (f"model={model}", *self.sizes, *[f"lexicons={lexicons}"] * (model == "dag-lstm"))
        return json.loads(self.run(self.programs / "checker", runs, *settings))

    def parity(self) -> tuple[str, str]:
        return f"{self.run(self.programs / 'parity_test').count(' OK ]')} tests", "ok"

    def sanitize(self, tool: str) -> tuple[str, str]:
        if self.rehearsal or not shutil.which("compute-sanitizer"):
            raise NotRunError("it needs a card" if self.rehearsal else "compute-sanitizer is not on PATH")
        tests = "*" if tool == "memcheck" else "*_*"  # the slow tools skip the op cases, whose names have no _
        command = ("compute-sanitizer", "--tool", tool, "--error-exitcode", 1, self.programs / "parity_test", tests)
        return last_line(self.run(*command, most=100, DYMEM_CUDA_APART="1")).strip("= "), "ok"

    def training(self, model: str) -> tuple[str, str]:
        """Rounding grows over an epoch's steps, so the two runs are only as alike as two seeds."""
        settings = [f"{name}={self.data[name]}" for name in ("train", "test", "vectors")[: 3 - self.rehearsal]]
        settings.append(f"epochs={1 if self.rehearsal else 8}")
        gpu, cpu = (self.train(model, *settings, f"device={device}") for device in ("cuda", "cpu"))
        near = abs(gpu["loss"] / cpu["loss"] - 1) < 0.2 and abs(gpu["test_f1"] - cpu["test_f1"]) < 5
        found = f"F1 {gpu['test_f1']:.1f}, loss {gpu['loss']:.4f}; CPU {cpu['test_f1']:.1f}, {cpu['loss']:.4f}"
        return found, "ok" if near else "FAILED"

    def debates(self) -> Path:
        """Cut as the peers cut them, so that every program reads as many words."""
        path = self.scratch / "debates.tsv.gz"
        with gzip.open(self.data["debates"], "rt", encoding="utf-8") as source:
            header, *rows = itertools.islice(source, 0, 24_000 if self.rehearsal else None, 1 + 31 * self.rehearsal)
        with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as cut:
            cut.write(header)
            for text, rest in (row.split("\t", 1) for row in rows):
                words = re.findall(r"\w+|[^\w\s\"]", text)[: 4 if self.rehearsal else DEBATE_WORDS]
                cut.write(f"{' '.join(words)}\t{rest}")
        return path

    def workloads(self) -> list[Workload]:
        restaurants, debates = self.data["train"], self.debates()
        ours = ["preset=paper", "update=rows", "device=cuda", f"epochs={2 if self.rehearsal else 6}"]
        theirs = ["epochs=2", "patience=0", f"test={ROOT}/share/demo/test.xml", *self.sizes]
        enough = [f"train={ROOT}/share/demo/train.xml"] * self.rehearsal  # the peers hold 500 out
        with_topics = [model for model in MODELS if model != "td-lstm"]  # which needs a term
        return [
            Workload(
                "batch 25", list(MODELS), [f"train={restaurants}", "batch=25"], [*ours, "length_cap=95"], theirs + enough
            ),
            Workload(
                "batch 200", with_topics, [f"train={debates}", "batch=200", "task=category"], ours, [*theirs, "classes=2"]
            ),
        ]

    def peer(self, name: str, loads: list[Workload], seconds: float) -> tuple[dict[str, Any], str]:
        """Its results by row, and why any are missing. The slowest models come last."""
        lexicons = [f"lexicons={self.data['mpqa'].parents[1]}"]
        jobs = {
            f"{model}, {load.name}": [
                f"--{each}" for each in (f"model={model}", *load.shared, *load.theirs, *lexicons * (model == "dag-lstm"))
            ]
            for model in MODELS
            for load in loads
            if model in load.models
        }
        print(f"timing {name}", file=sys.stderr, flush=True)
        command = [sys.executable, ROOT / "tests/cuda/peers.py", name, "cpu" if self.rehearsal else "cuda"]
        try:
            done = subprocess.run(command, input=json.dumps(jobs).encode(), capture_output=True, timeout=seconds)
            printed, why = done.stdout, last_line(done.stderr.decode(errors="replace")) if done.returncode else ""
        except subprocess.TimeoutExpired as late:
            printed, why = late.stdout or b"", "out of time"
        return dict(map(json.loads, printed.splitlines())), why

    def verdict(self, met: bool) -> str:
        return "rehearsed" if self.rehearsal else "ok" if met else "target missed"

    def concurrent(self, load: Workload) -> tuple[str, str]:
        trials = 3 if self.rehearsal else TRIALS
        one, many = (self.train("holo", *load.shared, *load.ours, runs=runs) for runs in (1, trials))
        if not many["alike"] or many["loss"] != one["loss"]:
            raise FailedError("runs with one seed gave different results")
        gain = trials * one["epoch_s"] / many["epoch_s"]
        return f"{trials} runs have {gain:.1f}× the throughput of one", self.verdict(gain >= THROUGHPUT)

    def races(self, loads: list[Workload]) -> Iterator[Row]:
        ours: dict[str, Any] = {}

        def time_ours(name: str, model: str, load: Workload) -> tuple[str, str]:
            ours[name] = self.train(model, *load.shared, *load.ours)
            return f"{1000 * ours[name]['epoch_s']:.1f} ms", ""

        named = [(f"{model}, {load.name}", model, load) for load in loads for model in load.models]
        rows = [attempt(each[0], time_ours, *each) for each in named]
        peers = {name: self.peer(name, loads, self.left() * share) for name, share in (("jax", 0.4), ("torch", 1))}
        for name, found, verdict in rows:
            if not verdict:
                # The peers hold some examples out, so their times are scaled to as many as ours.
                times = {
                    peer: results[name]["epoch_s"] * ours[name]["examples"] / results[name]["examples"]
                    for peer, (results, _) in peers.items()
                    if name in results
                }
                found += "".join(f", {peer} {1000 * seconds:.1f}" for peer, seconds in times.items())
                lead = min(times.values(), default=0) / ours[name]["epoch_s"]
                missing = [f"{peer}: {why}" for peer, (_, why) in peers.items() if why and peer not in times]
                found += "".join(f"; {each}" for each in [f"{lead:.1f}×"] * bool(times) + missing)
                verdict = "not run" if missing or not times else self.verdict(lead >= LEAD)
            yield f"epoch of {name}", found, verdict

    def rows(self) -> list[Row]:
        rows = [attempt("parity with the CPU", self.parity)]
        with ThreadPoolExecutor() as pool:  # nothing is timed yet
            tools = ("memcheck", "racecheck", "synccheck")
            sanitized = pool.map(lambda tool: attempt(f"compute-sanitizer {tool}", self.sanitize, tool), tools)
            trained = [attempt(f"training {model}", self.training, model) for model in MODELS]
            rows += [*sanitized, *trained]
        loads = self.workloads()
        return [*rows, attempt("concurrent holo", self.concurrent, loads[0]), *self.races(loads)]


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--rehearse"]):
        raise SystemExit(__doc__)
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check = Check(Path(sys.argv[1]).resolve(), Path(scratch), len(sys.argv) > 2)
        except FailedError:
            raise SystemExit("nothing was checked") from None
        rows = check.rows()
    title = "A rehearsal on the CPU shim: no figure here is a GPU's" if check.rehearsal else check.card
    print(f"\n## {title} ({time.monotonic() - began:.0f} s)\n")
    for row in [("Check", "Found", "Verdict"), ("---",) * 3, *rows]:
        print("| " + " | ".join(row) + " |")
    sys.exit(any(verdict == "FAILED" for *_, verdict in rows))


if __name__ == "__main__":
    main()

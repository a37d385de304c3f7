#!/usr/bin/env python3
"""Measures dymem beside its peers, and prints Markdown tables.

usage: bench.py BINARY [SECTION...]

$DYMEM_DATA names a folder with the catalogue's data sets and lexicons, as `dymem fetch` lays them
out, and GloVe's 300-number vectors as text.
"""

import csv
import gzip
import importlib.metadata
import itertools
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import recipes
import sweeps
from screen import opened

HERE = Path(__file__).parent
MODELS = ("memnn", "holo", "tensor")
LSTMS = ("lstm", "td-lstm", "at-lstm", "atae-lstm")
PAPER = ("preset=paper", "update=rows", "hops=4", "slices=4")
ROUNDS = 5
SEEDS = range(1, 6)


@dataclass
class Measured:
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


@dataclass
class Workload:
    model: str
    peers: list[str]
    epochs: int
    settings: list[str]
    flags: list[str]


def measure(*command: object, env: dict[str, str] | None = None) -> Measured:
    """GNU time starts the command, because a child of this process would inherit its peak memory."""
    began = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Measured(time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout)


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(row) + " |", flush=True)


def find(pattern: str) -> Path:
    found = sorted(Path(os.environ["DYMEM_DATA"]).rglob(pattern), key=lambda path: -path.stat().st_size)
    if not found:
        raise SystemExit(f"there is no {pattern} under $DYMEM_DATA")
    return found[0]


class Bench:
    def __init__(self, binary: str, scratch: Path) -> None:
        self.binary, self.scratch = binary, scratch
        self.files = {
            "train": find("Restaurants_Train_v2.xml"),
            "test": find("Restaurants_Test_Gold.xml"),
            "vectors": find("glove.840B*.txt*"),
        }
        self.settings = [f"{key}={path}" for key, path in self.files.items()]
        self.tweet_files = {
            "train": find("twitter-2013train-A.tsv"),
            "dev": find("twitter-2013dev-A.tsv"),
            "test": find("twitter-test-gold-B.tsv"),
        }

    def dymem(self, *arguments: object, env: dict[str, str] | None = None) -> Measured:
        return measure(self.binary, *arguments, env=env)

    def train(self, *settings: str, env: dict[str, str] | None = None) -> Measured:
        return self.dymem("train", *self.settings, *settings, "--json", env=env)

    def workloads(self) -> list[Workload]:
        """The same files, batches, sizes and length cap for dymem and for the peers."""
        flags = [f"--{setting}" for setting in self.settings]
        loads = [Workload(model, ["jax", "torch"], 6, self.settings, flags) for model in ("nbow", *MODELS)]
        for model in LSTMS:
            loads.append(Workload(model, ["jax"] * (model == "lstm") + ["torch"], 3, self.settings, flags))
        tweets = [f"train={self.tweet_files['train']}", f"test={self.tweet_files['test']}", self.settings[2]]
        folder = find("subjclueslen1-HLTEMNLP05.tff").parents[1]
        flags = [f"--{each}" for each in (*tweets, "task=message", "batch=10", f"lexicons={folder}")]
        settings = [*tweets, "lexicons=nrc-hashtag,mpqa", "length_cap=95"]
        return [*loads, Workload("dag-lstm", ["jax", "torch"], 3, settings, flags)]

    def race(self, load: Workload, env: dict[str, str]) -> list[str]:
        """Rounds alternate between the programs, so that a drifting machine treats them alike."""
        limits = [f"model={load.model}", f"epochs={load.epochs}", "patience=0"]
        ours, theirs = [], {peer: [] for peer in load.peers}
        for turn in range(3):
            ours.append(self.dymem("train", *load.settings, *PAPER, *limits, "--json", env=env))
            for peer in [min(theirs, key=lambda name: theirs[name][0])] if turn else load.peers:
                command = (sys.executable, HERE / f"{peer}_peer.py", *load.flags, *(f"--{each}" for each in limits))
                theirs[peer].append(measure(*command, env=env).json["epoch_s"])
        seconds = statistics.median(run.json["epoch_s"] for run in ours)
        peers = {peer: statistics.median(times) for peer, times in theirs.items()}
        times = [f"{1000 * peers[peer]:,.0f}" if peer in peers else "" for peer in ("jax", "torch")]
        lead, memory = min(peers.values()) / seconds, max(run.megabytes for run in ours)
        return [f"`{load.model}`", f"{1000 * seconds:,.1f}", *times, f"{lead:.1f}×", f"{memory:.0f}"]

    def epochs(self) -> None:
        """$DYMEM_MODELS, with commas between, picks some of the models."""
        wanted = os.environ.get("DYMEM_MODELS")
        loads = [load for load in self.workloads() if not wanted or load.model in wanted.split(",")]
        free = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
        for env in [free] + [dict(os.environ)] * ("OPENBLAS_CORETYPE" in os.environ):
            core = self.dymem("doctor", "--json", env=env).json["blas_core"]
            header = ["Model", "dymem, ms", "JAX, ms", "PyTorch, ms", "Lead", "Peak MB"]
            table(f"An epoch, with BLAS core {core}", header, (self.race(load, env) for load in loads))

    def scored(self, *settings: str) -> list[str]:
        runs = [self.dymem("train", *settings, f"seed={seed}", "--json") for seed in SEEDS]
        scores = [run.json["test"]["f1"] for run in runs]
        seconds = statistics.mean(run.seconds for run in runs)
        return [f"{statistics.mean(scores):.1f} ± {statistics.stdev(scores):.1f}", f"{seconds:.1f}"]

    def presets(self, title: str, variants: dict[str, list[str]]) -> None:
        rows = (
            [name, *self.scored(*settings, "preset=paper"), *self.scored(*settings, "preset=default")]
            for name, settings in variants.items()
        )
        table(title, ["", "`preset=paper`", "Seconds", "`preset=default`", "Seconds"], rows)

    def accuracy(self) -> None:
        self.presets("Restaurants, test macro-F1", {f"`{name}`": [*self.settings, f"model={name}"] for name in MODELS})

    def tweet_lexicons(self) -> str:
        """NRC's, MPQA, and one learned from distantly labelled tweets."""
        learned = self.scratch / "distant.txt"
        sides = ("positive=joy", "negative=anger,disgust,fear,sadness")
        self.dymem("lexicon", "sentiment140,emotions", *sides, f"output={learned}")
        return f"nrc-hashtag,mpqa,{learned}"

    def recipes(self) -> None:
        rows = recipes.rows(self.dymem, self.settings[2], self.tweet_lexicons())
        table("The shipped recipes, as means over seeds", recipes.HEADER, rows)

    def paths(self) -> None:
        dag = ["model=dag-lstm", self.settings[2], *(f"{part}={path}" for part, path in self.tweet_files.items())]
        variants = {"All paths": [*dag, f"lexicons={self.tweet_lexicons()}"], "`paths=none`": [*dag, "paths=none"]}
        self.presets("`dag-lstm` on the 2013 tweets, test SemEval F1", variants)

    def screen(self) -> None:
        figures = measure(sys.executable, HERE / "screen.py", self.binary, *self.settings, *PAPER, "model=tensor")
        table("The screen", ["Measure", "Value"], [[key, str(value)] for key, value in figures.json.items()])

    def optuna(self) -> None:
        table("A sweep of Holo on Restaurants", sweeps.RACE, sweeps.race(self.binary, self.scratch, self.files))

    def overhead(self) -> None:
        table("A sweep's own cost", sweeps.OVERHEAD, sweeps.overhead(self.binary))

    def talk(self) -> None:
        figures = measure(sys.executable, HERE / "talk.py", self.binary)
        rows = [[key, str(value)] for key, value in figures.json.items()]
        table("The bundled talk, at 120×36", ["Measure", "Value"], rows)

    def attention(self) -> None:
        figures = measure(sys.executable, HERE / "attention.py", self.binary, *self.settings)
        rows = [[key, str(value)] for key, value in figures.json.items()]
        table("Key to heat map with three models while one trains, and bytes sent", ["Measure", "Value"], rows)

    def browse(self) -> None:
        figures = measure(sys.executable, HERE / "browse.py", self.binary)
        rows = [[key, *map(str, times)] for key, times in figures.json.items()]
        table("From a key to its frame, at 120×36", ["Key", "Median, ms", "Worst, ms"], rows)

    def explain(self) -> None:
        models = (*MODELS, "nbow", "atae-lstm")
        runs = [self.train(f"model={model}", "epochs=2").json["run"] for model in models]
        times = self.dymem("run", HERE / "explain.lua", *runs).json
        header = [f"{method}, {words}" for words in (18, 500) for method in ("Attention", "Leave-one-out", "Gradients")]
        rows = [[model, *row] for model, row in zip(models, times)]
        table("One explanation, in ms, by method and words", ["Model", *header], rows)

    def search(self) -> None:
        rows = []
        for name, regrets in measure(sys.executable, HERE / "search.py", self.binary).json.items():
            ours, theirs = (statistics.median(regrets[side]) for side in ("dymem", "optuna"))
            rows.append([name, f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.3f}"])
        table("Median regret after 60 trials, over 30 seeds", ["Function", "dymem", "Optuna", "Ratio"], rows)

    def reviews(self, count: int, new_words: bool = True) -> Path:
        """A CSV of the training file's examples, shuffled and repeated, each text made different."""
        lines = self.dymem("data", self.files["train"], "rows=true").output.splitlines()
        examples = [json.loads(line) for line in lines]
        random.Random(1).shuffle(examples)
        path = self.scratch / f"reviews-{count}.csv"
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "text", "aspect", "label"])
            for number, example in zip(range(count), itertools.cycle(examples)):
                mark = number if new_words else f"{number // 1000} {number % 1000}"
                writer.writerow([number, f"{example['text']} {mark}", example["aspect"], example["label"]])
        return path

    def predict(self) -> None:
        run = self.train("model=holo").json["run"]
        rows = []
        for count in (1, 100_000, 1_000_000):
            command = ("predict", run, self.reviews(count), f"output={self.scratch}/out.csv")
            runs = [self.dymem(*command) for _ in range(ROUNDS if count > 1 else 21)]
            seconds = statistics.median(each.seconds for each in runs)
            rows.append([f"{count:,}", f"{seconds:.3f}", f"{count / seconds:,.0f}", f"{runs[0].megabytes:.0f}"])
        table("Labelling a CSV with holo", ["Rows", "Seconds", "Rows a second", "Peak MB"], rows)

    def scaling(self) -> None:
        rows = []
        for new_words, count in itertools.product((False, True), (30_000, 300_000)):
            path = self.reviews(count, new_words)
            commands = [("data", path), ("train", f"train={path}", "model=holo", "dim=50", "epochs=1")]
            rows.append([f"{count:,}", "One a row" if new_words else "None"])
            for command in commands:
                runs = [self.dymem(*command) for _ in range(3)]
                rows[-1] += [f"{statistics.median(each.seconds for each in runs):.2f}", f"{runs[0].megabytes:.0f}"]
        table("Ten times the data", ["Rows", "New words", "`data`, s", "Peak MB", "`train`, s", "Peak MB"], rows)

    def vectors(self) -> None:
        plain, tiny = self.scratch / "vectors.txt", self.reviews(1)
        with (gzip.open if self.files["vectors"].suffix == ".gz" else open)(self.files["vectors"], "rb") as source:
            plain.write_bytes(b"".join(itertools.islice(source, 200_000)))
        times: list[list[float]] = [[], []]
        for _ in range(ROUNDS):
            workspace = self.scratch / "fresh"
            for each in times:
                each.append(self.dymem("data", tiny, f"vectors={plain}", f"workspace={workspace}").seconds)
            shutil.rmtree(workspace)
        first, again = map(statistics.median, times)
        size = plain.stat().st_size / 1e6
        row = [f"{size:.0f}", f"{size / first:.0f}", f"{1000 * again:.0f}"]
        table("Text vectors, as a whole `data` command", ["MB", "Import, MB/s", "Reopen, ms"], [row])

    def tweets(self, count: int) -> Path:
        """Repeats would hold few distinct n-grams. So a tweet is two real ones spliced, with a tenth of
        its words drawn from the whole corpus, mentions that are mostly new, and a seed hashtag."""
        draw = random.Random(1)
        seeds = [line.split() for line in find("sentimenthashtags.txt").read_text().splitlines()]
        path = self.scratch / "tweets.txt"
        with path.open("w", encoding="utf-8") as file:
            for side in ("positive", "negative"):
                real = [line.split() for line in find(f"{side}.txt").read_text(encoding="utf-8").split("\n")]
                words = list(itertools.chain.from_iterable(real))
                hashtags = [seed for seed, polarity in seeds if polarity == side]
                for _ in range(count // 2):
                    head, tail = draw.choices(real, k=2)
                    spliced = head[: draw.randint(0, len(head))] + tail[draw.randint(0, len(tail)) :]
                    mixed = (draw.choice(words) if draw.random() < 0.1 else word for word in spliced)
                    named = (f"{word}{draw.randrange(100)}" if word[0] == "@" else word for word in mixed)
                    file.write(f"{' '.join(named)} #{draw.choice(hashtags)}\n")
        return path

    def lexicon(self) -> None:
        count, seeds = 775_000, find("sentimenthashtags.txt")
        run = self.dymem("lexicon", self.tweets(count), f"seeds={seeds}", f"output={self.scratch}/pmi.txt", "--json")
        kept = sum(run.json[length] for length in ("unigrams", "bigrams", "trigrams"))
        row = [f"{count:,}", f"{kept:,}", f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]
        table("Learning a lexicon from seed hashtags", ["Tweets", "N-grams kept", "Seconds", "Peak MB"], [row])

    def listing(self) -> None:
        """Copies of one real run, each with scores and settings of its own. The first listing writes the index."""
        count, draw, workspace = 10_000, random.Random(1), self.scratch / "many"
        self.train("epochs=1", "name=first", f"workspace={workspace}")
        record = json.loads((workspace / "runs/first/run.json").read_text())
        for number in range(1, count):
            record["settings"] |= {"lr": 10 ** draw.uniform(-4, -2), "hops": draw.randint(1, 8), "seed": number}
            record["started"] = f"2026-01-01T00:00:00.{number:06}Z"
            record |= {"epochs": draw.randint(5, 25), "epoch_s": draw.random(), "seconds": draw.uniform(1, 9)}
            for part in ("dev", "test"):
                record[part] |= {score: draw.uniform(0, 100) for score in ("f1", "accuracy", "loss")}
            (workspace / f"runs/holo-{number}").mkdir()
            (workspace / f"runs/holo-{number}/run.json").write_text(json.dumps(record, indent=2))
        first, *runs = (self.dymem("runs", f"workspace={workspace}") for _ in range(1 + ROUNDS))
        with opened(self.binary, str(workspace)) as workbench:  # which reopens at the view that it left
            workbench.expect("dymem>")
            workbench.send("view runs\r")
            workbench.expect("10,000 runs ")
            workbench.drain(1)
        screens = []
        for _ in range(ROUNDS):
            began = time.perf_counter()
            with opened(self.binary, str(workspace)) as workbench:
                workbench.expect("finished")
                screens.append(time.perf_counter() - began)
        seconds = (first.seconds, statistics.median(run.seconds for run in runs), statistics.median(screens))
        row = [f"{count:,}", *(f"{each:.2f}" for each in seconds), f"{runs[0].megabytes:.0f}"]
        table("Listing runs", ["Runs", "`runs`, no index, s", "`runs`, s", "To the Runs view, s", "Peak MB"], [row])

    def sharing(self) -> None:
        rows = []
        for model in ("holo", "tensor", "lstm"):
            settings = (f"model={model}", f"epochs={2 if model == 'lstm' else 10}", "patience=0")
            apart, together = [], []
            for _ in range(ROUNDS):
                apart.append(sum(self.train(*settings, f"seed={seed}").seconds for seed in (1, 2)))
                together.append(self.train(*settings, "seeds=2").seconds)
            rows.append([model, *(f"{statistics.median(each):.2f}" for each in (apart, together))])
        table("Two runs on two cores", ["Model", "One after the other, s", "At once, s"], rows)

    def checkpoints(self) -> None:
        """Each run has as many epochs as take about a minute."""
        rows = []
        for model in ("holo", "tensor", "lstm"):
            epochs = round(60 / self.train(f"model={model}", "epochs=3").json["epoch_s"])
            run = self.train(f"model={model}", f"epochs={epochs}", "patience=0").json
            spent = run.get("checkpoint_s", 0)
            rows.append([model, f"{run['seconds']:.0f}", f"{spent:.2f}", f"{100 * spent / run['seconds']:.1f}%"])
        table("Checkpoints", ["Model", "Run, s", "Checkpoints, s", "Share"], rows)

    def session(self) -> None:
        """One run trains throughout, while short ones come and go and every view is visited. It lasts for
        $DYMEM_SESSION_S seconds, or an hour."""
        seconds, workspace = float(os.environ.get("DYMEM_SESSION_S", "3600")), self.scratch / "session"
        self.train("epochs=1", "name=first", f"workspace={workspace}")
        settings, rows = shlex.join(self.settings), []
        tour = ["show first", "view runs", "show long", "view attention", "explain Lovely [staff]", "view train"]
        with opened(self.binary, str(workspace)) as workbench:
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


def main() -> None:
    sections = ("epochs", "accuracy", "paths", "screen", "browse", "predict", "scaling", "vectors", "lexicon")
    sections += ("search", "optuna", "overhead", "attention", "explain", "talk", "listing", "sharing", "checkpoints")
    named = (*sections, "recipes", "session")  # which take half an hour, and an hour
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(named) or "DYMEM_DATA" not in os.environ:
        raise SystemExit(f"{__doc__}Sections: {', '.join(named)}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DYMEM_WORKSPACE"] = f"{scratch}/workspace"
        bench = Bench(sys.argv[1], Path(scratch))
        facts = bench.dymem("doctor", "--json").json
        peers = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("jax", "torch"))
        print(f"dymem {facts['version']} ({facts['kernel']}), {peers}; {facts['cores']} cores of {facts['cpu']}")
        for section in sys.argv[2:] or sections:
            getattr(bench, section)()


if __name__ == "__main__":
    main()

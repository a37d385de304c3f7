"""Whole commands on large files."""

import csv
import gzip
import itertools
import random
import shutil
import statistics
from pathlib import Path

from harness import ROUNDS, Bench, find, table


def reviews(bench: Bench, count: int, new_words: bool = True) -> Path:
    """A CSV of the training file's examples, shuffled and repeated, each text made different."""
    examples = bench.rows(bench.files["train"])
    random.Random(1).shuffle(examples)
    path = bench.scratch / f"reviews-{count}.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "aspect", "label"])
        for number, example in zip(range(count), itertools.cycle(examples)):
            mark = number if new_words else f"{number // 1000} {number % 1000}"
            writer.writerow([number, f"{example['text']} {mark}", example["aspect"], example["label"]])
    return path


def predict(bench: Bench) -> None:
    run = bench.train("model=holo").json["run"]
    rows = []
    for count in (1, 100_000, 1_000_000):
        command = ("predict", run, reviews(bench, count), f"output={bench.scratch}/out.csv")
        runs = [bench.dymem(*command) for _ in range(ROUNDS if count > 1 else 21)]
        seconds = statistics.median(each.seconds for each in runs)
        rows.append([f"{count:,}", f"{seconds:.3f}", f"{count / seconds:,.0f}", f"{runs[0].megabytes:.0f}"])
    table("Labelling a CSV with holo", ["Rows", "Seconds", "Rows a second", "Peak MB"], rows)


def scaling(bench: Bench) -> None:
    rows = []
    for new_words, count in itertools.product((False, True), (30_000, 300_000)):
        path = reviews(bench, count, new_words)
        commands = [("data", path), ("train", f"train={path}", "model=holo", "dim=50", "epochs=1")]
        rows.append([f"{count:,}", "One a row" if new_words else "None"])
        for command in commands:
            runs = [bench.dymem(*command) for _ in range(3)]
            rows[-1] += [f"{statistics.median(each.seconds for each in runs):.2f}", f"{runs[0].megabytes:.0f}"]
    table("Ten times the data", ["Rows", "New words", "`data`, s", "Peak MB", "`train`, s", "Peak MB"], rows)


def vectors(bench: Bench) -> None:
    plain, tiny = bench.scratch / "vectors.txt", reviews(bench, 1)
    with (gzip.open if bench.files["vectors"].suffix == ".gz" else open)(bench.files["vectors"], "rb") as source:
        plain.write_bytes(b"".join(itertools.islice(source, 200_000)))
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        workspace = bench.scratch / "fresh"
        for each in times:
            each.append(bench.dymem("data", tiny, f"vectors={plain}", f"workspace={workspace}").seconds)
        shutil.rmtree(workspace)
    first, again = map(statistics.median, times)
    size = plain.stat().st_size / 1e6
    row = [f"{size:.0f}", f"{size / first:.0f}", f"{1000 * again:.0f}"]
    table("Text vectors, as a whole `data` command", ["MB", "Import, MB/s", "Reopen, ms"], [row])


def tweets(bench: Bench, count: int) -> Path:
    """Repeats would hold few distinct n-grams. So a tweet is two real ones spliced, with a tenth of
    its words drawn from the whole corpus, mentions that are mostly new, and a seed hashtag."""
    draw = random.Random(1)
    seeds = [line.split() for line in find("sentimenthashtags.txt").read_text().splitlines()]
    path = bench.scratch / "tweets.txt"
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


def lexicon(bench: Bench) -> None:
    count, seeds = 775_000, find("sentimenthashtags.txt")
    run = bench.dymem("lexicon", tweets(bench, count), f"seeds={seeds}", f"output={bench.scratch}/pmi.txt", "--json")
    kept = sum(run.json[length] for length in ("unigrams", "bigrams", "trigrams"))
    row = [f"{count:,}", f"{kept:,}", f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]
    table("Learning a lexicon from seed hashtags", ["Tweets", "N-grams kept", "Seconds", "Peak MB"], [row])

"""The peers' readers, which need neither framework."""

import bisect
import functools
import gzip
import html
import json
import re
from pathlib import Path
from typing import NamedTuple

TOKEN = re.compile(r"[:;=]-?[()dp/](?!\w)|#\w+|n't|'(?:s|m|re|ve|ll|d)\b|\w+?(?=n't)|\w+|[^\w\s]")


class Example(NamedTuple):
    tokens: list[str]
    aspect: list[str]
    start: int  # of the term, among the tokens
    end: int
    label: str

    def cut(self, cap):
        """Around the term."""
        shift = max(0, min(self.start - cap // 2, len(self.tokens) - cap))
        return self._replace(tokens=self.tokens[shift:shift + cap], start=self.start - shift, end=min(self.end - shift, cap))


def words(text):
    return TOKEN.findall(text.lower())


def tweet_words(text):
    text = re.sub(r"\\u([0-9a-f]{4})", lambda m: chr(int(m[1], 16)), text).replace("\u2019", "'")
    return words(re.sub(r'http\S+|@\w+|["\\]', " ", html.unescape(text))) or ["?"]


def example(row):
    """From a row of `dymem data FILE rows=true`."""
    text, label = row["text"], row["label"]
    if "aspect" not in row:
        return Example(tweet_words(text), ["-"], 0, 1, label)
    if "from" not in row:
        return Example(words(text), [f"<{row['aspect']}>"], 0, 1, label)
    left, term, right = words(text[:row["from"]]), words(text[row["from"]:row["to"]]), words(text[row["to"]:])
    return Example(left + term + right, term, len(left), len(left) + len(term), label)


def read(path):
    with open(path, encoding="utf-8") as lines:
        return [example(json.loads(line)) for line in lines]


def length_cap(examples):
    return sorted(len(each.tokens) for each in examples)[int(0.95 * len(examples))]


@functools.cache
def read_lexicons(folder):
    """N-gram to prior vector: five PMI bins, then the MPQA value."""
    priors = {}
    for name in ("unigrams", "bigrams"):
        for line in gzip.open(Path(folder, "nrc-hashtag", name + "-pmilexicon.txt.gz"), "rt", encoding="utf-8"):
            term, pmi, positive, negative = line.split("\t")
            if int(positive) + int(negative) > 5:
                pmi = float(pmi)
                slot = bisect.bisect_left((-2, -1), pmi) + bisect.bisect_right((1, 2), pmi)
                priors[tuple(term.split())] = [float(slot == k) for k in range(6)]
    for line in open(Path(folder, "mpqa", "subjclueslen1-HLTEMNLP05.tff")):
        entry = dict(field.split("=") for field in line.split() if "=" in field)
        sign = {"positive": 1, "negative": -1}.get(entry["priorpolarity"], 0)
        priors.setdefault((entry["word1"],), [0.0] * 6)[5] = sign * (1.0 if entry["type"] == "strongsubj" else 0.5)
    return priors

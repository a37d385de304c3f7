"""The prior paths of a sentence (Zhu, Sobhani and Guo, 2016, sections 3 and 4.2), from two small lexicons."""

from dataclasses import dataclass
from pathlib import Path

from product import Settings

AUTOMATIC = Path(__file__).with_name("automatic.tsv")
MANUAL = Path(__file__).with_name("manual.tsv")  # already on the scale of -1 to 1
LEXICONS = f"{AUTOMATIC},{MANUAL}"


@dataclass(frozen=True)
class PriorPath:
    first: int
    last: int
    bin: int | None  # from -2 to 2
    manual: float | None

    def features(self) -> list[float]:
        """A one for the bias, the one-hot PMI bin, and the manual score."""
        return [1, *(self.bin == bin for bin in range(-2, 3)), self.manual or 0]

    def within(self, other: "PriorPath") -> bool:
        return self != other and other.first <= self.first and self.last <= other.last


def read(path: Path) -> dict[str, float]:
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    return {row[0]: float(row[1]) for row in rows}


def pmi_bin(score: float) -> int:
    """(-inf, -2], (-2, -1], (-1, 1), [1, 2) and [2, inf)."""
    return (score >= 1) + (score >= 2) - (score <= -1) - (score <= -2)


def prior_paths(words: list[str], settings: Settings) -> list[PriorPath]:
    """By their last word, and then from the shortest, which is the order in which they merge."""
    bins = {ngram: pmi_bin(s) for ngram, s in read(AUTOMATIC).items() if settings["paths"] in ("all", "automatic")}
    manual = read(MANUAL) if settings["paths"] in ("all", "manual") else {}
    paths = []
    for last in range(len(words)):
        for first in range(last, max(last - settings["ngrams"], -1), -1):
            ngram = " ".join(words[first : last + 1])
            if ngram in bins or ngram in manual:
                paths.append(PriorPath(first, last, bins.get(ngram), manual.get(ngram)))
    return [path for path in paths if not (settings["longest"] and any(map(path.within, paths)))]

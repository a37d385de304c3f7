"""A few sentences for each task. Their words are lower case and apart, so no tokeniser is needed."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Example:
    marked: str  # the text, with any term in brackets
    label: str
    category: str | None = None

    @property
    def text(self) -> str:
        return self.marked.replace("[", "").replace("]", "")

    @property
    def words(self) -> list[str]:
        return self.text.split()

    @property
    def term(self) -> range:
        """The positions of the term's words."""
        if "[" not in self.marked:
            return range(0)
        return range(self.marked.split("[")[0].count(" "), self.marked.split("]")[0].count(" ") + 1)

    def row(self) -> dict[str, str | int]:
        row: dict[str, str | int] = {"text": self.text, "label": self.label}
        if self.term:
            start, end = self.marked.index("["), self.marked.index("]") - 1
            return row | {"term": self.text[start:end], "from": start, "to": end}
        return row | ({"category": self.category} if self.category else {})


# Uneven labels; terms first, last, alone, repeated and of several words; n-grams that overlap and nest.
TRAIN = [
    Example("[pizza] here is a must try", "positive", "food"),
    Example("not very good [wine list] but very good pizza", "negative", "drinks"),
    Example("not very good wine list but very good [pizza]", "positive", "food"),
    Example("the old menu was awful and the new [menu] is not bad at all", "positive", "food"),
    Example("we sat by the [bar]", "neutral", "place"),
    Example("[wine]", "neutral", "drinks"),
    Example("the [fish and chips] was a waste of money", "negative", "food"),
    Example("must try the [bar] very good very good", "positive", "place"),
    Example("good [staff] and a nice old bar", "positive", "place"),
]

# These have words that training lacks, inside and outside the term.
UNSEEN = [
    Example("the [soup] was not very good", "negative", "food"),
    Example("superb [wine cellar] not bad at all", "positive", "drinks"),
]


def for_task(task: str, examples: list[Example]) -> list[Example]:
    return [
        replace(e, marked=e.marked if task == "term" else e.text, category=e.category if task == "category" else None)
        for e in examples
    ]

"""What eval reports, against scikit-learn on what predict answers."""

import random

import pytest
from sklearn import metrics

from product import Product

POLARITIES = ["positive", "negative", "neutral"]
STANCES = ["FAVOR", "AGAINST", "NONE"]

# A header, a row, the labels, and how many of the first of them F1 is the mean of.
FORMS = {
    "three labels": ("text,label\n", "{text},{label}\n", POLARITIES, 3),
    "two labels": ("text,label\n", "{text},{label}\n", POLARITIES[:2], 2),
    "stars": ("review,stars\n", "{text},{label}\n", list("54321"), 5),
    "SemEval tweets": ("", "26410000000000{n:04}\t{label}\t{text}\n", POLARITIES, 2),
    "SemEval stance": ("ID\tTarget\tTweet\tStance\n", "{n}\tAtheism\t{text} #SemST\t{label}\n", STANCES, 2),
}


@pytest.mark.parametrize("lr", [0.05, 0], ids=["trained", "one answer"])
@pytest.mark.parametrize("form", FORMS)
def test_scores(product: Product, form: str, lr: float) -> None:
    header, row, labels, scored = FORMS[form]
    chance = random.Random(1)
    kinds = chance.choices(range(len(labels)), weights=range(len(labels), 0, -1), k=400)
    texts = [" ".join("abcdefghi"[kind + chance.randrange(5)] * 3 for _ in range(3)) for kind in kinds]
    rows = [row.format(n=n, text=text, label=labels[kind]) for n, (text, kind) in enumerate(zip(texts, kinds))]
    train, test = product.folder / "train.txt", product.folder / "test.txt"
    train.write_text(header + "".join(rows[:200]))
    test.write_text(header + "".join(rows[200:]))

    # Weights of zero give every text the same label, so the others are never predicted.
    run = product.ask("train", model="nbow", train=train, test=test, dim=8, epochs=3, lr=lr, scale=lr)
    found = product.ask("eval", run["run"], test)
    assert {key: found[key] for key in run["test"]} == run["test"]

    answers = product.predict(run["run"], test)
    gold, said = [labels[kind].lower() for kind in kinds[200:]], [answer["label"].lower() for answer in answers]
    names, counted = [name.lower() for name in found["labels"]], [label.lower() for label in labels[:scored]]
    assert found["confusion"] == metrics.confusion_matrix(gold, said, labels=names).tolist()

    def macro(said: list[str], labels: list[str]) -> dict[str, float]:
        scores = metrics.precision_recall_fscore_support(gold, said, labels=labels, average="macro", zero_division=0)
        return {key: 100 * score for key, score in zip(("precision", "recall", "f1"), scores)}

    chances = [answer["probabilities"] for answer in answers]
    chances = [[one[name] / sum(one.values()) for name in sorted(one, key=str.lower)] for one in chances]
    expected = macro(said, counted) | {
        "accuracy": 100 * metrics.accuracy_score(gold, said),
        "loss": metrics.log_loss(gold, chances),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-4)
    gaps = [0.0] * 10
    for one, truth, answer in zip(chances, gold, said):
        gaps[min(int(10 * max(one)), 9)] += max(one) - (truth == answer)
    assert found["ece"] == pytest.approx(sum(map(abs, gaps)) / len(gold), abs=1e-4)
    for name, scores in zip(names, found["per_label"], strict=True):
        expected = macro(said, [name])
        assert {key: scores[key] for key in expected} == pytest.approx(expected, rel=1e-4)
    commonest = max(counted, key=gold.count)
    assert found["majority"]["f1"] == pytest.approx(macro([commonest] * len(gold), counted)["f1"], rel=1e-4)

"""Exports, as the programs that they are meant for read them; and compare's tests, against SciPy."""

import csv
import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
from safetensors import safe_open
from scipy import stats
from sklearn.metrics import f1_score
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from product import Product

QUICK = {"data": "demo", "epochs": 2, "dim": 16}
TAGS = {"loss/train": "train_loss", "loss/dev": "dev_loss", "f1/train": "train_f1", "f1/dev": "dev_f1"}


def lines_of(product: Product, run: str, name: str) -> list[dict[str, Any]]:
    path = product.folder / "workspace" / "runs" / run / name
    return [json.loads(line) for line in path.read_text().splitlines()[1:]]


def test_safetensors_opens_a_model_with_its_whole_vocabulary(product: Product, tmp_path: Path) -> None:
    (tmp_path / "vectors.txt").write_text("good 1 2 3\nzzrare 4 5 6.5\nzzbeyond 7 8 9\n")
    (tmp_path / "words.csv").write_text("good,2\nbad,-2\n")
    given = {"vectors": tmp_path / "vectors.txt", "vector_words": 2, "lexicons": tmp_path / "words.csv"}
    run = product.ask("train", data="demo", model="dag-lstm", hidden=4, epochs=1, **given)
    product.ask("export", run["run"], tmp_path / "model.safetensors")
    with safe_open(tmp_path / "model.safetensors", "np") as file:
        tensors = {key: file.get_tensor(key) for key in file.keys()}
        about, summary = (json.loads(file.metadata()[key]) for key in ("model", "run"))
    assert tensors["vector_words"].tobytes() == b"good\0zzrare\0"
    assert tensors["vectors"].tolist() == [[1, 2, 3], [4, 5, 6.5]]
    assert tensors["A"].shape == (1 + tensors["vocabulary"].tobytes().count(b"\n"), 3)
    assert tensors["lexicon"].size > 0
    assert about["labels"] == run["dev"]["labels"] and about["settings"]["hidden"] == 4
    assert summary["test"]["confusion"] == run["test"]["confusion"]


def test_tensorboard_and_csv_have_every_point(product: Product, tmp_path: Path) -> None:
    runs = [product.ask("train", name=name, seed=seed, **QUICK) for seed, name in enumerate("ab")]
    product.ask("export", "a,b", f"{tmp_path}/logs/")
    product.ask("export", "a,b", tmp_path / "metrics.csv")
    with open(tmp_path / "metrics.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    for run in runs:
        events = EventAccumulator(str(tmp_path / "logs" / run["run"])).Reload()
        assert sorted(events.Tags()["scalars"]) == sorted(TAGS)
        steps = -(-run["examples"]["train"] // run["settings"]["batch"])
        for tag, key in TAGS.items():
            points = [point for point in lines_of(product, run["run"], "metrics.jsonl") if key in point]
            expected = np.array([(round(point["epoch"] * steps), point[key]) for point in points])
            own = [row for row in rows if (row["run"], row["metric"]) == (run["run"], tag)]
            np.testing.assert_allclose([(event.step, event.value) for event in events.Scalars(tag)], expected, 1e-6)
            np.testing.assert_allclose([(int(row["step"]), float(row["value"])) for row in own], expected, 1e-6)
            assert expected[-1, 0] == 2 * steps


def test_svg_is_xml_whose_texts_are_the_labels_and_counts(product: Product, tmp_path: Path) -> None:
    with open(tmp_path / "odd.csv", "w", newline="") as file:
        rows = [(f"{word} {i}", label) for i in range(20) for word, label in (("up", "<a>\x01&"), ("down", "]]>"))]
        csv.writer(file).writerows([("text", "label"), *rows])
    run = product.ask("train", train=tmp_path / "odd.csv", epochs=2, dim=8)
    product.ask("export", run["run"], tmp_path / "matrix.svg", what="confusion")
    product.ask("export", run["run"], tmp_path / "curves.svg")
    texts = [node.text for node in ElementTree.parse(tmp_path / "matrix.svg").iterfind(".//{*}text")]
    assert texts.count("<a>\ufffd&") == texts.count("]]>") == 2
    assert [int(text) for text in texts if text and text.isdigit()] == sum(run["dev"]["confusion"], [])
    lines = ElementTree.parse(tmp_path / "curves.svg").findall(".//{*}polyline")
    assert [len(line.attrib["points"].split()) for line in lines[-2:]] == [2, 3]  # F1 on train, and on dev


def test_significance_matches_scipy(product: Product) -> None:
    product.ask("train", name="a", lr=0.01, **QUICK)
    product.ask("train", name="b", lr=0.012, **QUICK)
    found = product.ask("compare", "a", "b")
    labels = found["scores"][0]["labels"]
    first, second = (lines_of(product, run, "dev.jsonl") for run in "ab")
    gold = np.array([labels.index(row["label"]) for row in first])
    a, b = (np.array([labels.index(row["predicted"]) for row in rows]) for rows in (first, second))

    def gap(x: np.ndarray, y: np.ndarray) -> float:
        return float(abs(f1_score(gold, x, average="macro") - f1_score(gold, y, average="macro")))

    assert abs(found["difference"]) == pytest.approx(100 * gap(a, b))
    test = stats.permutation_test(
        (a, b), gap, permutation_type="samples", alternative="greater", n_resamples=1500, rng=1
    )
    noise = np.sqrt(found["p"] * (1 - found["p"]) / 1500)
    assert found["disagreements"] and found["p"] == pytest.approx(test.pvalue, abs=4 * noise + 0.002)
    only = [int(((x == gold) & (y != gold)).sum()) for x, y in ((a, b), (b, a))]
    assert found["only_right"] == only
    assert found["accuracy_p"] == pytest.approx(stats.binomtest(only[0], sum(only)).pvalue)

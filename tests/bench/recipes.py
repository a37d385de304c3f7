"""The two shipped recipes on each benchmark's test file, beside the control that hides the aspect.

$DYMEM_PRESETS and $DYMEM_TASKS, with commas between, pick some of the rows, and $DYMEM_SEEDS replaces the 5 seeds.
"""

import os
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

HEADER = ["Data", "`preset`", "Test F1", "Seconds", "Calibration error", "Opposite labels", "With the aspect hidden"]

CONTROL_SEEDS = 2  # a model that cannot tell a text's aspects apart varies little on opposite ones

Dymem = Callable[..., Any]  # runs a command, and gives its .json and .seconds


@dataclass
class Task:
    settings: list[str]
    tests: dict[str, str]  # by a row's title, the data set whose test file it reports


def all_tasks(lexicons: str) -> dict[str, Task]:
    return {
        "laptops": Task(["data=laptops"], {"Laptops terms": "laptops"}),
        "restaurants": Task(["data=restaurants"], {"Restaurants terms": "restaurants"}),
        "categories": Task(["data=restaurants", "task=category"], {"Restaurants categories": "restaurants"}),
        "tweets": Task(["data=tweets", f"lexicons={lexicons}"], {"Tweets 2013": "tweets", "Tweets 2014": "tweets14"}),
    }


@dataclass
class Outcome:
    seconds: float
    scores: dict[str, Any]  # by a row's title


def train(dymem: Dymem, task: Task, seeds: int, *settings: str) -> list[Outcome]:
    outcomes = []
    for seed in range(1, 1 + seeds):
        trained = dymem("train", *task.settings, *settings, f"seed={seed}", "--json")
        run = trained.json["run"]
        scores = {title: dymem("eval", run, data, "--json").json for title, data in task.tests.items()}
        outcomes.append(Outcome(trained.seconds, scores))
        dymem("remove", run)
    return outcomes


def opposite(outcomes: list[Outcome], title: str) -> str:
    accuracies = [each.scores[title]["opposite"]["accuracy"] for each in outcomes if "opposite" in each.scores[title]]
    return f"{statistics.mean(accuracies):.1f}" if accuracies else ""


def rows(dymem: Dymem, vectors: str, lexicons: str) -> Iterator[list[str]]:
    tasks, seeds = all_tasks(lexicons), int(os.environ.get("DYMEM_SEEDS", "5"))
    dymem("data", "demo", vectors)  # imports them, so that no run's time includes it
    for name in os.environ.get("DYMEM_TASKS", ",".join(tasks)).split(","):
        for preset in os.environ.get("DYMEM_PRESETS", "default,best").split(","):
            task, recipe = tasks[name], (vectors, f"preset={preset}")
            outcomes = train(dymem, task, seeds, *recipe)
            has_aspects = any("opposite" in scores for scores in outcomes[0].scores.values())
            controls = train(dymem, task, CONTROL_SEEDS, *recipe, "hide_aspect=true") if has_aspects else []
            for title in task.tests:
                f1 = [each.scores[title]["f1"] for each in outcomes]
                yield [
                    title,
                    f"`{preset}`",
                    f"{statistics.mean(f1):.1f} ± {statistics.stdev(f1):.1f}",
                    f"{statistics.mean(each.seconds for each in outcomes):.1f}",
                    f"{statistics.mean(each.scores[title]['ece'] for each in outcomes):.3f}",
                    opposite(outcomes, title),
                    opposite(controls, title),
                ]

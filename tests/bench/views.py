"""How soon the screen and `explain` answer."""

import sys

from harness import HERE, MEMORY_MODELS, PAPER, Bench, measure, table


def screen(bench: Bench) -> None:
    figures = measure(sys.executable, HERE / "screen.py", bench.binary, *bench.settings, *PAPER, "model=tensor")
    table("The screen", ["Measure", "Value"], [[key, str(value)] for key, value in figures.json.items()])


def talk(bench: Bench) -> None:
    figures = measure(sys.executable, HERE / "talk.py", bench.binary)
    rows = [[key, str(value)] for key, value in figures.json.items()]
    table("The bundled talk, at 120×36", ["Measure", "Value"], rows)


def attention(bench: Bench) -> None:
    figures = measure(sys.executable, HERE / "attention.py", bench.binary, *bench.settings)
    rows = [[key, str(value)] for key, value in figures.json.items()]
    table("Key to heat map with three models while one trains, and bytes sent", ["Measure", "Value"], rows)


def browse(bench: Bench) -> None:
    figures = measure(sys.executable, HERE / "browse.py", bench.binary)
    rows = [[key, *map(str, times)] for key, times in figures.json.items()]
    table("From a key to its frame, at 120×36", ["Key", "Median, ms", "Worst, ms"], rows)


def explain(bench: Bench) -> None:
    models = [*(f"model={model}" for model in (*MEMORY_MODELS, "nbow", "atae-lstm")), "preset=default", "preset=best"]
    runs = [bench.train(model, "epochs=2").json["run"] for model in models]
    times = bench.dymem("run", HERE / "explain.lua", *runs).json
    header = [f"{method}, {words}" for words in (18, 500) for method in ("Attention", "Leave-one-out", "Gradients")]
    rows = [[model, *row] for model, row in zip(models, times)]
    table("One explanation, in ms, by method and words", ["Model", *header], rows)

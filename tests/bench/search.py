#!/usr/bin/env python3
"""Sets dymem's default search beside Optuna's, and prints one line of JSON: for each function, the
regrets of each program's seeds. A regret is the true value, less the least, at the best-scored trial.

usage: search.py BINARY [reported|development]

Both call the same Lua functions, in objectives/, and get the same noise.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import optuna
from lupa.lua54 import LuaRuntime

HERE = Path(__file__).parent
TRIALS = 60
SEEDS = 30


def suggest(trial: optuna.Trial, name: str, dimension: Any) -> Any:
    if dimension.range is None:
        return trial.suggest_categorical(name, list(dimension.values()))
    if dimension.range == "int":
        return trial.suggest_int(name, dimension["from"], dimension.to)
    return trial.suggest_float(name, dimension["from"], dimension.to, log=dimension.range == "log")


def optuna_regret(lua: LuaRuntime, function: Any, seed: int, noise: list[float]) -> float:
    def objective(trial: optuna.Trial) -> float:
        settings = {name: suggest(trial, name, function.space[name]) for name in sorted(function.space)}
        return (function.noise or 0) * noise[trial.number] - function.regret(lua.table_from(settings))

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=TRIALS)
    return function.regret(lua.table_from(study.best_params))


def dymem_regrets(binary: str, functions: Path, noise: list[list[float]]) -> list[list[float]]:
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "noise.lua")
        table.write_text("return " + json.dumps(noise).translate(str.maketrans("[]", "{}")))
        command = [binary, "run", HERE / "search.lua", functions, TRIALS, SEEDS, table, f"workspace={scratch}/w", "--json"]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    path = HERE / "objectives" / f"{(sys.argv[2:] or ['reported'])[0]}.lua"
    draw, lua = random.Random(1), LuaRuntime()
    noise = [[draw.gauss(0, 1) for _ in range(TRIALS)] for _ in range(SEEDS)]
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    regrets = {}
    for function, ours in zip(lua.execute(path.read_text()).values(), dymem_regrets(sys.argv[1], path, noise), strict=True):
        theirs = [optuna_regret(lua, function, seed + 1, noise[seed]) for seed in range(SEEDS)]
        regrets[function.name] = {"dymem": ours, "optuna": theirs}
    print(json.dumps(regrets))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Optuna as it comes, with TPE and the median pruner, over the tuned PyTorch Holo of torch_peer.py.

Processes that are given the same journal file share one study. Each prints one JSON line.
"""

import argparse
import json

import optuna
import torch
import torch_peer
from optuna.storages.journal import JournalFileBackend


def train(trial: optuna.Trial, args: argparse.Namespace, splits: list[torch_peer.Split], table: torch.Tensor) -> float:
    args.hops = trial.suggest_int("hops", 1, 6)
    args.lr = trial.suggest_float("lr", 1e-4, 1e-2, log=True)
    args.l2 = trial.suggest_float("l2", 1e-7, 1e-3, log=True)
    args.batch = trial.suggest_int("batch", 16, 64, log=True)
    torch.manual_seed(args.seed)
    best = 0.0
    for epoch, f1 in enumerate(torch_peer.fit(torch_peer.build(table, args), *splits, args), 1):
        best = max(best, f1)
        trial.set_user_attr("epochs", epoch)
        trial.report(f1, epoch)
        if trial.should_prune():
            raise optuna.TrialPruned
    return best


def main() -> None:
    parser = torch_peer.arguments()
    parser.add_argument("--journal", required=True)
    parser.add_argument("--trials", type=int, required=True, help="for this process")
    parser.add_argument("--sampler-seed", type=int, required=True)
    args = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    splits, table = torch_peer.prepare(args)
    study = optuna.create_study(
        study_name="holo",
        storage=optuna.storages.JournalStorage(JournalFileBackend(args.journal)),
        sampler=optuna.samplers.TPESampler(seed=args.sampler_seed),
        direction="maximize",
        load_if_exists=True,
    )
    study.optimize(lambda trial: train(trial, args, splits, table), n_trials=args.trials)
    epochs = sum(trial.user_attrs.get("epochs", 0) for trial in study.trials)
    print(json.dumps({"best": study.best_value, "epochs": epochs}))


if __name__ == "__main__":
    main()

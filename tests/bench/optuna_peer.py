#!/usr/bin/env python3
"""Optuna as it comes, with TPE and the median pruner, over the tuned PyTorch Holo of torch_peer.py.

Processes that are given the same journal file share one study. Each prints one JSON line.
"""

import argparse
import json

import optuna
import torch
import torch.nn.functional as F
import torch_peer
from optuna.storages.journal import JournalFileBackend


def train(trial: optuna.Trial, args: argparse.Namespace, splits: list[torch_peer.Split], table: torch.Tensor) -> float:
    """The peer's own loop also scores test and train, which a search has no use for."""
    args.hops = trial.suggest_int("hops", 1, 6)
    args.lr = trial.suggest_float("lr", 1e-4, 1e-2, log=True)
    args.l2 = trial.suggest_float("l2", 1e-7, 1e-3, log=True)
    args.batch = trial.suggest_int("batch", 16, 64, log=True)
    torch.manual_seed(args.seed)
    model = torch_peer.Memory(table, args)
    optimizers, best, best_epoch = torch_peer.optimizers(model, args), 0.0, 0
    for epoch in range(1, args.epochs + 1):
        for x, y in splits[0].batches(args.batch, True):
            model.zero_grad()
            F.cross_entropy(model(*x), y).backward()
            for optimizer in optimizers:
                optimizer.step()
        f1 = torch_peer.score(model, splits[1], args.classes)[0]
        if f1 > best:
            best, best_epoch = f1, epoch
        trial.set_user_attr("epochs", epoch)
        trial.report(f1, epoch)
        if epoch - best_epoch >= args.patience:
            break
        if trial.should_prune():
            raise optuna.TrialPruned
    return best


def main() -> None:
    parser = torch_peer.arguments()
    parser.add_argument("--journal", required=True)
    parser.add_argument("--trials", type=int, required=True, help="for this process")
    parser.add_argument("--sampler-seed", type=int, required=True)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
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

"""Scores the network fitted to each table in a folder against scikit-learn's linear model and MLP, on the same split.

    python tests/bench/tables.py FOLDER [FILE=TARGET ...]

Where a file leaves its target open and none is given, the likeliest column is taken. Scores are test accuracy or R²,
averaged over three splits.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

import chalknet
from chalknet.data.importing.table import describe
from chalknet.teach.scores import classes_of

SPLITS = 3


def peer_scores(data):
    if data.levels:
        models = LogisticRegression(max_iter=1000), MLPClassifier(random_state=0)
        wanted, test_wanted = classes_of(data, data.targets), classes_of(data, data.test_targets)
    else:
        models = Ridge(), MLPRegressor(random_state=0)
        wanted, test_wanted = data.targets.squeeze(), data.test_targets.squeeze()
    with warnings.catch_warnings(action="ignore"):
        return [model.fit(data.inputs, wanted).score(data.test_inputs, test_wanted) for model in models]


def measured(table, target, seed):
    began = time.process_time()
    trained = chalknet.train({"data": {"table": "", "seed": seed}}, table=table, target=target, progress=False)
    seconds = time.process_time() - began
    own = trained.test_r2 if trained.test_accuracy is None else trained.test_accuracy
    return trained.data, own is not None and [own, *peer_scores(trained.setup.data), trained.baseline, seconds]


def main(folder, *named):
    targets = dict(each.split("=", 1) for each in named)
    chalknet.train("or", progress=False)  # loads the kernel
    print("| Table | Rows | Target | Chalknet | Linear | MLP | Guessing | Against the better | Seconds |")
    print("|---|--:|---|--:|--:|--:|--:|--:|--:|")
    for path in sorted(path for path in Path(folder).iterdir() if path.is_file() and path.suffix != ".md"):
        try:
            table = chalknet.read_table(path)
            guess = describe(table).guess
            target = targets.get(path.name) or guess.targets or guess.candidates[:1]
            used, splits = zip(*(measured(table, target, seed) for seed in range(SPLITS)), strict=True)
        except chalknet.Refusal as refusal:
            print(f"{path.name}: {refusal}", file=sys.stderr)
            continue
        if all(splits):  # or else there are no test rows
            own, linear, mlp, guessing, seconds = np.mean(splits, axis=0)
            figures = f"{own:.3f} | {linear:.3f} | {mlp:.3f} | {guessing:.3f} | {own - max(linear, mlp):+.3f}"
            print(f"| {path.name} | {used[0].rows} | {used[0].targets[0]} | {figures} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

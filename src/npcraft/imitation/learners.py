"""The models that can be compared, and how each is fitted."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from npcraft.errors import missing_extra
from npcraft.imitation.examples import Examples

with missing_extra("learn"):
    from sklearn import ensemble, gaussian_process, neighbors, neural_network, svm, tree
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler


class Learner(NamedTuple):
    make: Callable[[int, tuple[int, ...]], Any]  # from a seed, and a network's hidden layers
    most_rows: int  # beyond which it takes too long, and learns from a sample
    becomes_brain: bool = True


def _scaled(model: Any) -> Any:
    return make_pipeline(StandardScaler(), model)


LEARNERS = {
    "tree": Learner(
        lambda seed, _: tree.DecisionTreeClassifier(
            criterion="entropy", max_leaf_nodes=4_000, min_impurity_decrease=1e-5, random_state=seed
        ),
        2_000_000,
    ),
    "knn": Learner(lambda *_: _scaled(neighbors.KNeighborsClassifier()), 20_000, False),
    "svc": Learner(lambda *_: _scaled(svm.SVC(C=10)), 20_000, False),
    "gp": Learner(
        lambda *_: _scaled(
            gaussian_process.GaussianProcessClassifier(
                20 * gaussian_process.kernels.RBF(6), optimizer=None
            )
        ),
        1_500,
        False,
    ),
    "forest": Learner(
        lambda seed, _: ensemble.RandomForestClassifier(
            30, max_leaf_nodes=400, n_jobs=-1, random_state=seed
        ),
        300_000,
    ),
    "boosting": Learner(
        lambda seed, _: ensemble.GradientBoostingClassifier(
            n_estimators=40, learning_rate=0.2, max_depth=4, random_state=seed
        ),
        20_000,
    ),
    "mlp": Learner(
        lambda seed, hidden: _scaled(
            neural_network.MLPClassifier(
                hidden,
                alpha=1e-3,
                learning_rate_init=0.005,
                max_iter=2_000,
                n_iter_no_change=5,
                random_state=seed,
            )
        ),
        300_000,
    ),
}


def fit(name: str, examples: Examples, seed: int, hidden: tuple[int, ...]) -> tuple[Any, int]:
    """The model, and the rows that it learnt from."""
    examples = sample(examples, LEARNERS[name].most_rows, seed)
    with warnings.catch_warnings(action="ignore"):
        values = examples.values.astype(np.float64) if name == "mlp" else examples.values
        model = LEARNERS[name].make(seed % 2**32, hidden).fit(values, examples.chosen)
    return model, len(examples.chosen)


def sample(examples: Examples, most: int, seed: int) -> Examples:
    if len(examples.chosen) <= most:
        return examples
    return examples.rows(
        np.sort(np.random.default_rng(seed).choice(len(examples.chosen), most, replace=False))
    )

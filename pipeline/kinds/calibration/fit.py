"""Fitting a score's weights to the puzzles' times, and judging whether that is a gain."""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from scipy.stats import rankdata

Floats = NDArray[np.float64]

FOLDS, RESAMPLES = 5, 200
FEWEST_PUZZLES, FEWEST_PLAYS = 30, 500
STANDARD_ERRORS = 2.5  # Chance passes this less than once in a hundred times.
LEAST_GAIN, GAIN_WORTH_FINDING = 0.005, 0.05
TRUST_IN_OLD_WEIGHTS = 2  # They count for as much as this many well-played puzzles.


class Fit(NamedTuple):
    before: float | None  # Rank correlations with the times. None with too few puzzles.
    after: float | None
    better: bool
    needs: int | None  # About how many plays it would take to tell, where these are too few.
    weights: Floats  # On the scale of the old ones, so that the levels' bands still fit.
    predicted: Floats  # Each puzzle's points, by weights fitted without it.


def _fitted(terms: Floats, took: Floats, trust: Floats, old: Floats) -> Floats:
    """The weights, none negative, that best predict the times.

    They are scaled so that the scores spread as widely as under the old weights.
    """
    terms = terms - np.average(terms, axis=0, weights=trust)
    took = took - np.average(took, weights=trust)
    old_points, root = terms @ old, np.sqrt(trust)
    slope = max(0.0, float(old_points @ took) / max(float(old_points @ old_points), 1e-9))
    # These rows pull each weight toward its old value, which matters only with few puzzles.
    pull = np.diag(sqrt(TRUST_IN_OLD_WEIGHTS) * np.maximum(terms.std(axis=0), 1e-3))
    rows = np.vstack([terms * root[:, None], pull])
    new: Floats = nnls(rows, np.concatenate([took * root, pull @ old * slope]))[0]
    spread = float((terms @ new).std())
    return new * old_points.std() / spread if spread > 1e-9 else old


def _correlation(one: Floats, other: Floats) -> float:
    return float(np.corrcoef(one, other)[0, 1]) if one.std() and other.std() else 0.0


def _left_out(terms: Floats, took: Floats, trust: Floats, old: Floats) -> Floats:
    """Cross-validate: each puzzle's points, by weights that were fitted without it."""
    folds, predicted = np.arange(len(took)) % FOLDS, np.zeros(len(took))
    centred = terms - terms.mean(axis=0)
    for fold in range(FOLDS):
        kept = folds != fold
        predicted[~kept] = centred[~kept] @ _fitted(terms[kept], took[kept], trust[kept], old)
    return predicted + float((terms @ old).mean())


def fit_weights(terms: Floats, took: Floats, plays: Floats, old: Floats) -> Fit:
    """Fit new weights, and test whether they rank the puzzles' times better than the old.

    `terms` has a row for each puzzle and a column for each weight. The folds go by row number, so
    the rows must not be sorted by anything that bears on difficulty.
    """
    count, total = len(took), int(plays.sum())
    if count < FEWEST_PUZZLES:
        enough = max(FEWEST_PLAYS, ceil(total * FEWEST_PUZZLES / max(count, 1)))
        return Fit(None, None, False, enough, old, terms @ old)
    trust = plays / (plays + 3)
    predicted = _left_out(terms, took, trust, old)
    times, by_old, by_new = (rankdata(each) for each in (took, terms @ old, predicted))
    before, after = _correlation(by_old, times), _correlation(by_new, times)
    luck = np.random.default_rng(0)
    gains = [
        _correlation(by_new[drawn], times[drawn]) - _correlation(by_old[drawn], times[drawn])
        for drawn in (luck.integers(count, size=count) for _ in range(RESAMPLES))
    ]
    margin = STANDARD_ERRORS * float(np.std(gains))
    better = after - before > max(margin, LEAST_GAIN) and after > STANDARD_ERRORS / sqrt(count)
    # The margin shrinks with the square root of the plays.
    wanted = max(FEWEST_PLAYS, total * (margin / max(after - before, GAIN_WORTH_FINDING)) ** 2)
    needs = ceil(wanted / 100) * 100 if not better and wanted > total else None
    return Fit(before, after, better, needs, _fitted(terms, took, trust, old), predicted)

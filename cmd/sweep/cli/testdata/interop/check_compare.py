"""Work out `sweep compare` again from the raw rows, with pandas and SciPy.

Run it in a folder that compare_interop_test.go has prepared.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy import stats

# Each statistic takes an array for each environment, with the seeds along its last axis.
Statistic = Callable[..., Any]


def iqm(*scores: Any, axis: int = -1) -> Any:
    return stats.trim_mean(np.concatenate(scores, axis), 0.25, axis)


def mean(*scores: Any, axis: int = -1) -> Any:
    return np.mean([s.mean(axis) for s in scores], 0)


def median(*scores: Any, axis: int = -1) -> Any:
    return np.median([s.mean(axis) for s in scores], 0)


def optimality_gap(*scores: Any, axis: int = -1) -> Any:
    return 1 - mean(*(np.minimum(s, 1) for s in scores), axis=axis)


def share_above(threshold: float, *scores: Any, axis: int = -1) -> Any:
    return mean(*(s > threshold for s in scores), axis=axis)


def improvement(*both: Any, axis: int = -1) -> Any:
    pairs = zip(both[: len(both) // 2], both[len(both) // 2 :], strict=True)
    shares = [stats.mannwhitneyu(x, y, axis=axis, method="asymptotic").statistic / x.shape[axis] / y.shape[axis] for x, y in pairs]
    return np.mean(shares, 0)


def check(statistic: Statistic, scores: list[Any], value: float, low: float, high: float) -> None:
    """SciPy resamples each array apart, which is the stratified bootstrap. Its draws are others, hence the room."""
    assert_allclose(value, statistic(*scores), rtol=1e-9, atol=1e-12)
    drawn = stats.bootstrap(scores, statistic, method="percentile", n_resamples=5000, rng=np.random.default_rng(0))
    for end, shares in (low, [0.012, 0.04]), (high, [0.96, 0.988]):
        least, most = np.quantile(drawn.bootstrap_distribution, shares)
        assert least - 1e-9 <= end <= most + 1e-9, (statistic, end, least, most)


def read(kind: str) -> pd.DataFrame:
    rows = pd.concat(pd.read_parquet(f"runs/{name}/{kind}") for name in ("study", "more"))
    return rows.drop_duplicates([key for key in ("job_id", "episode", "after_steps") if key in rows])


def normalised(rows: pd.DataFrame, column: str, outcome: dict[str, Any]) -> dict[str, list[Any]]:
    scores = rows.groupby(["label", "env", "seed"])[column].mean()
    return {
        label: [((scores[label, e["env"]] - e["low"]) / (e["high"] - e["low"])).to_numpy() for e in outcome["environments"]]
        for label in rows.label.unique()
    }


def check_outcome(name: str, rows: pd.DataFrame, column: str = "episode_return") -> None:
    outcome = json.loads(Path(f"{name}.json").read_text())
    scores = normalised(rows, column, outcome)
    assert [len(outcome[key]) for key in ("aggregates", "improvements", "environments", "profiles")] == [3, 6, 3, 3]
    assert [len(s) for s in scores["ppo"]] == [7, 10, 7]
    for a in outcome["aggregates"]:
        check(iqm, scores[a["label"]], a["iqm"], a["low"], a["high"])
        for statistic in mean, median, optimality_gap:
            check(statistic, scores[a["label"]], *(a[statistic.__name__ + end] for end in ("", "_low", "_high")))
    for i in outcome["improvements"]:
        check(improvement, scores[i["label"]] + scores[i["over"]], i["probability"], i["low"], i["high"])
    for p in outcome["profiles"]:
        # A score that lies on a threshold may round to either side of it.
        for x, y in zip(p["x"], p["y"], strict=True):
            least, most = (share_above(x + nudge, *scores[p["label"]]) for nudge in (1e-9, -1e-9))
            assert least - 1e-9 <= y <= most + 1e-9


def check_curves(evals: pd.DataFrame) -> None:
    outcome = json.loads(Path("evals.json").read_text())
    assert len(outcome["curves"]) == 3
    for curve in outcome["curves"]:
        assert curve["x"] == [400, 800, 1200]
        at = [normalised(evals[evals.after_steps == x], "episode_return", outcome)[curve["label"]] for x in curve["x"]]
        assert_allclose(curve["y"], [iqm(*scores) for scores in at], rtol=1e-9)


if __name__ == "__main__":
    episodes, evals = read("episodes"), read("evals")
    check_outcome("last", episodes.groupby("job_id").tail(5))
    check_outcome("steps", episodes.query("900 < total_steps <= 1300"))
    check_outcome("evals", evals.query("after_steps == 1200"))
    check_outcome("metric", evals[evals.after_steps == evals.groupby("job_id").after_steps.transform("max")], "steps")
    check_curves(evals)

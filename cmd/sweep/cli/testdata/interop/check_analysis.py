"""Check the analysis scripts and the docs' snippets against sweep's own numbers.

Usage: check_analysis.py REPOSITORY, in a folder that analysis_interop_test.go has prepared.
"""

import json
import re
import runpy
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import stats

FOLDER = Path("runs/lander")
READS_RESULTS = re.compile(r"runs/lander|episodes\.parquet|frames\.npz")
RAW_EPISODES = re.compile(r"runs/lander/episodes(/\*\.parquet)?")


def ranked(name: str) -> list[dict[str, Any]]:
    (ranking,) = json.loads(Path(name).read_text())["rankings"]
    return list(ranking["configs"])


def compare_with_best(table: pd.DataFrame, ranking: str) -> int:
    """Compare the columns that `sweep best --json` has too, and count them."""
    table, configs = table.reset_index(), ranked(ranking)
    if "job_id" in table:
        key, records, known = "job_id", [job for c in configs for job in c["jobs"]], {"score"}
    elif "config_id" in table:
        key, records, known = "config_id", configs, {"score", "seeds", "success_rate", "train_seconds"}
    else:
        return 0
    shared = sorted(known & set(table)) if table[key].is_unique else []
    want = pd.DataFrame(records).set_index(key).loc[table[key]]
    for column in shared:
        assert_allclose(table[column].astype(float), want[column], rtol=1e-9, err_msg=column)
    return len(shared)


def run_sql(source: str) -> list[Any]:
    with duckdb.connect() as db:
        outcomes = (db.sql(statement.query) for statement in db.extract_statements(source))
        return [outcome.df() for outcome in outcomes if outcome is not None]


def run_python(source: str) -> list[Any]:
    """Return what the snippet prints, or else the variables that it leaves."""
    printed: list[Any] = []
    scope: dict[str, Any] = {"print": lambda *values: printed.extend(values)}
    exec(source, scope)  # noqa: S102 - the repository's own docs
    return printed or list(scope.values())


def tables(run: Callable[[str], list[Any]], source: str) -> list[pd.DataFrame]:
    return [pd.DataFrame(value) for value in run(source) if isinstance(value, pd.DataFrame | pd.Series)]


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=table.index.names == [None])
    return table.sort_values(list(table)).reset_index(drop=True)


def check_snippet(run: Callable[[str], list[Any]], source: str) -> int:
    """Tables must agree with `sweep best`, or failing that with the same code run on `sweep export`."""
    ranking = "best.json" if "lander/evals" in source else "best-training.json"
    compared = 0
    for i, table in enumerate(tables(run, source)):
        assert len(table) > 0, "it gives no rows"
        if columns := compare_with_best(table, ranking):
            compared += columns
        elif RAW_EPISODES.search(source) and "params" not in table:
            again = tables(run, RAW_EPISODES.sub("with-json.parquet", source))[i]
            assert_frame_equal(in_order(table), in_order(again))
            compared += len(table.columns)
    return compared


def check_docs(repository: Path) -> None:
    compared = 0
    for page in sorted([*repository.glob("README.md"), *repository.glob("docs/*.md")]):
        for language, source in re.findall(r"^```(python|sql)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
            if READS_RESULTS.search(source):
                print(f"{page.name}:\n{source}", flush=True)
                compared += check_snippet(run_sql if language == "sql" else run_python, source)
    assert compared > 0, "no snippet was compared"


def check_scripts(repository: Path) -> None:
    script = repository / "scripts/analyse.py"
    rank = runpy.run_path(str(script))["rank"]
    assert compare_with_best(rank(FOLDER), "best.json") == compare_with_best(rank(FOLDER, 20), "best-training.json") == 4
    printed = subprocess.run([sys.executable, script, FOLDER], check=True, capture_output=True, text=True).stdout
    assert re.findall(r"^[0-9a-f]{16}", printed, re.MULTILINE) == [c["config_id"] for c in ranked("best.json")]
    assert check_snippet(run_sql, (repository / "scripts/queries.sql").read_text()) == 8


def check_statistics() -> None:
    configs = ranked("best.json")
    leader = [job["score"] for job in configs[0]["jobs"]]
    # Holm's method, for all pairs of configs.
    alone = np.sort([stats.ttest_rel([job["score"] for job in c["jobs"]], leader).pvalue for c in configs[1:]])
    pairs = len(configs) * (len(configs) - 1) // 2
    raised = np.minimum(1, np.maximum.accumulate(alone * (pairs - np.arange(len(alone)))))
    for config in configs[1:]:
        scores = [job["score"] for job in config["jobs"]]
        clamped = np.clip(scores, np.quantile(scores, 0.25), np.quantile(scores, 0.75))
        margin = stats.t.ppf(0.975, len(scores) / 2) * max(stats.sem(scores), 2 * stats.sem(clamped))
        score = stats.trim_mean(scores, 0.25)
        paired = stats.ttest_rel(scores, leader)
        assert_allclose(
            [config[key] for key in ("score", "low", "high", "p", "difference_low", "difference_high")],
            [score, score - margin, score + margin, raised[np.searchsorted(alone, paired.pvalue)], *paired.confidence_interval()],
            rtol=1e-8,
        )


def check_exports() -> None:
    """Also writes with-json.parquet: the export, with the JSON columns that snippets may name."""
    raw = pd.read_parquet(FOLDER / "episodes").sort_values(["config_id", "seed", "episode"], ignore_index=True)
    flat = pd.read_parquet("episodes.parquet")
    stored = raw.drop(columns=["params", "metrics"])
    assert_frame_equal(flat[stored.columns], stored)
    for column in "params", "metrics":
        unpacked = pd.DataFrame([json.loads(text) for text in raw[column].fillna("{}")])
        assert_frame_equal(flat[unpacked.columns], unpacked, check_dtype=False, check_column_type=False)
    ids = {"job_id": str, "config_id": str}
    assert_frame_equal(pd.read_csv("episodes.csv", dtype=ids, float_precision="round_trip"), flat, check_dtype=False)
    assert run_sql("FROM 'episodes.csv'")[0].shape == run_sql("FROM 'episodes.parquet'")[0].shape == flat.shape
    # DuckDB skips data by the files' statistics, so these counts check those too.
    for source in "episodes.parquet", FOLDER / "episodes/*.parquet":
        for where in "reg > 0.5", "gamma < 0.95", "episode_return > -50", "capacity > 0":
            assert len(run_sql(f"FROM '{source}' WHERE {where}")[0]) == len(raw.query(where)) > 0
    flat.join(raw[["params", "metrics"]]).to_parquet("with-json.parquet")


def check_checkpoints() -> None:
    frames, leader = np.load("frames.npz"), ranked("best.json")[0]
    job = json.loads(str(frames["job"]))
    assert job["job_id"] == max(leader["jobs"], key=lambda j: j["score"])["job_id"]
    assert json.loads(str(frames["params"])) == leader["params"]
    assert_array_equal(frames["episodes"], [10, 20, 22])
    for i, name in enumerate(["params10.npz", "params20.npz", "params.npz"]):
        saved = np.load(FOLDER / "checkpoints" / job["job_id"] / name)
        arrays = set(saved) - {"params", "job"}
        assert arrays
        for key in arrays:
            assert_array_equal(frames[f"frame_{i}/{key}"], saved[key], strict=True)


if __name__ == "__main__":
    check_exports()
    check_statistics()
    check_checkpoints()
    check_scripts(Path(sys.argv[1]))
    check_docs(Path(sys.argv[1]))

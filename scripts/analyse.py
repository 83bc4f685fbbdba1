#!/usr/bin/env python3
"""Rank a run folder's configs with pandas, as `sweep best` does. A place to start from.

    python scripts/analyse.py runs/lander

It scores each job's last evaluation if all have one, and else, or with --last N, its last training
episodes. It needs pandas and pyarrow. Unlike `sweep best` it sees finished jobs only, so seeds
that diverged or failed do not count, and it puts all environments in one table.
"""

import argparse
import json
from pathlib import Path

import pandas as pd


def interquartile_mean(scores: pd.Series) -> float:
    cut = len(scores) // 4
    return float(scores.sort_values().iloc[cut : len(scores) - cut].mean())


def scored_episodes(folder: Path, episodes: pd.DataFrame, last: int | None) -> pd.DataFrame:
    """Each job's last evaluation, if all have one in the last tenth of their run, or else its last episodes."""
    if last is None and any((folder / "evals").glob("*.parquet")):
        evals = pd.read_parquet(folder / "evals")
        ends, evaluated = episodes.groupby("job_id")["total_steps"].max(), evals.groupby("job_id")["after_steps"].max()
        if (evaluated.reindex(ends.index) >= 0.9 * ends).all():
            return evals[evals["after_steps"] == evals["job_id"].map(evaluated)]
    return episodes.sort_values("episode").groupby("job_id").tail(last or 20)


def job_scores(episodes: pd.DataFrame, ending: pd.DataFrame) -> pd.DataFrame:
    """One row per job, scored by the mean return of its episodes in ending."""
    by_job = ["config_id", "job_id"]
    jobs = ending.groupby(by_job).agg(score=("episode_return", "mean"))
    jobs["success_rate"] = ending.astype({"success": float}).groupby(by_job)["success"].mean()
    jobs["train_seconds"] = episodes.groupby(by_job)["train_seconds"].sum()
    return jobs


def varying_params(episodes: pd.DataFrame) -> pd.DataFrame:
    """One row per config, with a column for each parameter that differs between them."""
    texts = episodes.groupby("config_id")["params"].first()
    params = pd.DataFrame([json.loads(text) for text in texts], index=texts.index)
    differs = params.map(str, na_action="ignore").nunique() > 1
    return params.loc[:, differs]


def rank(folder: Path, last: int | None = None) -> pd.DataFrame:
    episodes = pd.read_parquet(folder / "episodes")
    configs = (
        job_scores(episodes, scored_episodes(folder, episodes, last))
        .groupby("config_id")
        .agg(
            score=("score", interquartile_mean),
            seeds=("score", "size"),
            success_rate=("success_rate", "mean"),
            train_seconds=("train_seconds", "mean"),
        )
    )
    ranking = varying_params(episodes).join(configs, lsuffix="_param")
    return ranking.sort_values("score", ascending=False)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rank a run folder's configs.")
    parser.add_argument("folder", type=Path, help="a run folder, such as runs/lander")
    parser.add_argument("--last", type=int, help="score so many training episodes")
    args = parser.parse_args()
    print(rank(args.folder, args.last).to_string())


if __name__ == "__main__":
    main()

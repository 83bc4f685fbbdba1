#!/usr/bin/env python3
"""Rank a run folder's configs with pandas, as `sweep best` does. A place to start from.

    python scripts/analyse.py runs/lander --last 20

It needs pandas and pyarrow. Unlike `sweep best` it sees finished jobs only, so
diverged seeds do not count, and it puts all environments in one table.
"""

import argparse
import json
from pathlib import Path

import pandas as pd


def interquartile_mean(scores: pd.Series) -> float:
    cut = len(scores) // 4
    return float(scores.sort_values().iloc[cut : len(scores) - cut].mean())


def job_scores(episodes: pd.DataFrame, last: int) -> pd.DataFrame:
    """One row per job, scored by the mean return of its last episodes."""
    by_job = ["config_id", "job_id"]
    ending = episodes.sort_values("episode").groupby(by_job).tail(last)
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


def rank(episodes: pd.DataFrame, last: int) -> pd.DataFrame:
    configs = (
        job_scores(episodes, last)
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
    parser.add_argument("--last", type=int, default=20, help="episodes that make a job's score")
    args = parser.parse_args()
    print(rank(pd.read_parquet(args.folder / "episodes"), args.last).to_string())


if __name__ == "__main__":
    main()

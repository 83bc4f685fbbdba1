"""Trains a Stable-Baselines3 PPO, with the grid's args as its keyword arguments.

sweep run examples/own-trainer/sb3.yaml
"""

import contextlib
import json
import sys
from typing import TextIO

from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class ReportEpisodes(BaseCallback):  # type: ignore[misc, unused-ignore]
    """Writes a line for each episode that ends."""

    def __init__(self, out: TextIO) -> None:
        super().__init__()
        self.out = out

    def _on_step(self) -> bool:
        for info in self.locals["infos"]:
            if "episode" in info:
                truncated = bool(info["TimeLimit.truncated"])
                # The last update's figures, until the logger next clears them.
                metrics = {
                    key.removeprefix("train/"): float(value)
                    for key, value in self.logger.name_to_value.items()
                }
                episode = {
                    "return": float(info["episode"]["r"]),
                    "steps": int(info["episode"]["l"]),
                    "terminated": not truncated,
                    "truncated": truncated,
                }
                print(json.dumps(metrics | episode), file=self.out)
        return True


def main() -> None:
    job = json.load(sys.stdin)
    report = ReportEpisodes(sys.stdout)
    with contextlib.redirect_stdout(sys.stderr):  # stdout is for episodes alone
        model = PPO(
            "MlpPolicy", job["env"], seed=job["seed"], device="cpu", **job["args"]
        )
        model.learn(job["total_steps"], callback=report)


if __name__ == "__main__":
    main()

"""Tuners with one budget. Each takes a noisy function on the unit cube, and gives the point that it picks."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from landscapes import Point

Score = Callable[[Point, int], float]
Trial = dict[str, Any]
RUNS, BATCH, SEEDS = 96, 8, 5


class Ours:
    """The tuner of `method: bayes`, through sweep/internal/bayes/ask."""

    def __init__(self, program: Path) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, **question: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"Seeds": SEEDS, "Batch": BATCH, **question}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def course(self, score: Score, keys: int, seed: int, earlier: Sequence[Trial] = ()) -> tuple[list[Point], list[Trial]]:
        """Spend the budget, starting from earlier trials. Give the pick after each batch, and all the trials."""
        picks, done = [], list(earlier)
        answer = self.ask(Keys=keys, Seed=seed, Done=done, Inherited=True)
        while len(done) < len(earlier) + RUNS:
            done += [{**trial, "Scores": [score(trial["Point"], trial["Seed"])]} for trial in answer["Next"]]
            answer = self.ask(Keys=keys, Seed=seed, Done=done)
            picks.append(answer["Pick"])
        return picks, done

    def tune(self, score: Score, keys: int, seed: int) -> Point:
        return self.course(score, keys, seed)[0][-1]


def optuna_tune(sampler: str, seeds: int, score: Score, keys: int, seed: int) -> Point:
    """Give each trial so many seeds, and ask for a batch of jobs at a time. The pick is Optuna's best trial."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    samplers = {
        "TPE": lambda: optuna.samplers.TPESampler(seed=seed, multivariate=True, constant_liar=True),
        "GP": lambda: optuna.samplers.GPSampler(seed=seed),
    }
    study = optuna.create_study(direction="maximize", sampler=samplers[sampler]())
    space = {str(key): optuna.distributions.FloatDistribution(0, 1) for key in range(keys)}
    for jobs in range(BATCH, RUNS + 1, BATCH):
        for trial in [study.ask(space) for _ in range(jobs // seeds - len(study.trials))]:
            point = [trial.params[key] for key in space]
            study.tell(trial, sum(score(point, s) for s in range(seeds)) / seeds)
    return [study.best_params[key] for key in space]

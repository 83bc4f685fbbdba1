"""The benchmarks of kernel-dyna: what a job costs, and how many real steps it saves."""

import csv
import math
import platform
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from rig import ROOT, Rig, measure
from rows import Row

AGENT = "kernel-dyna"

# The mean greedy return at which a task counts as solved. Pendulum has no official one.
SOLVED = {
    "LunarLander-v3": 200,
    "LunarLanderContinuous-v3": 200,
    "CartPole-v1": 475,
    "InvertedPendulum-v5": 950,
    "Acrobot-v1": -100,
    "MountainCar-v0": -110,
    "MountainCarContinuous-v0": 90,
    "Pendulum-v1": -200,
}


def job(rig: Rig) -> Iterator[Row]:
    """Whole jobs, so each agent plays its own episodes. Several seeds even out their lengths."""
    seeds, episodes = 3, rig.scaled(100)
    _, ours = rig.run(rig.grid(seeds, agent=AGENT, episodes=episodes))
    _, pooled = rig.run(rig.grid(seeds, agent="kernel-ac", episodes=episodes))
    cells = f"{ours.cpu / seeds:.1f} s", f"`kernel-ac`: {pooled.cpu / seeds:.1f} s"
    yield Row(f"`{AGENT}`, a lander job of {episodes} episodes", *cells, ours.cpu / pooled.cpu, "×", 4, ceiling=True)
    yield Row("Its peak memory", "", "", ours.megabytes, " MB", 150, ceiling=True)


def rollouts(rig: Rig) -> Iterator[Row]:
    if platform.machine() != "x86_64":
        return
    peak = 2 * float(measure(["go", "run", "./scripts/bench/peak"], cores=None).output)
    figures, usage = rig.go_benchmark("./rl/internal/dyna", "^BenchmarkRollouts$", f"{2 * rig.size}s")
    (figure,) = figures.values()
    idle = usage.wall / usage.cpu  # Go times by the wall clock
    ours = figure["GFLOP/s"] * idle
    speed = f"{figure['decisions/s'] * idle:,.0f} decisions/s, {ours:.0f} GFLOP/s"
    yield Row(f"`{AGENT}`, imagined lander rollouts", speed, f"The float32 peak: {peak:.0f} GFLOP/s", 100 * ours / peak, "%", 33)


def steps_to_solve(evaluations: Path) -> dict[str, dict[str, float]]:
    """For each task and agent, the median over seeds of the steps before the first evaluation that solves it."""
    returns: dict[tuple[str, str, str], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with evaluations.open(newline="") as rows:
        for row in csv.DictReader(rows):
            returns[row["env"], row["agent"], row["seed"]][int(row["after_steps"])].append(float(row["episode_return"]))
    firsts: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (env, agent, _), batches in returns.items():
        solving = [steps for steps, batch in batches.items() if statistics.mean(batch) >= SOLVED[env]]
        firsts[env][agent].append(min(solving, default=math.inf))
    return {env: {agent: statistics.median(seeds) for agent, seeds in agents.items()} for env, agents in firsts.items()}


def step_rows(evaluations: Path, budget: int) -> Iterator[Row]:
    """A peer that does not solve a task is charged the budget, and kernel-dyna infinity."""

    def words(steps: float) -> str:
        return f"{steps:,.0f}" if steps < math.inf else f"over {budget:,}"

    for env, agents in sorted(steps_to_solve(evaluations).items()):
        ours = agents.pop(AGENT)
        peers = "; ".join(f"`{agent}`: {words(steps)}" for agent, steps in sorted(agents.items()))
        yield Row(f"Real steps to solve {env}", words(ours), peers, min(budget, *agents.values()) / ours, "×", 1)


def steps(rig: Rig) -> Iterator[Row]:
    budget, folder, table = rig.scaled(20_000), rig.scratch / "dyna-steps", rig.scratch / "dyna-steps.csv"
    grid = ROOT / "examples" / "dyna" / "steps.yaml"
    measure([rig.sweep, "run", grid, "--out", folder, f"--set=total_steps={budget}"], cores=None)
    measure([rig.sweep, "export", folder, "--evals", "--to", table])
    yield from step_rows(table, budget)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {"dyna": job, "dyna-rollouts": rollouts, "dyna-steps": steps}

"""The benchmarks. Each yields rows of the table."""

import os
import platform
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from rig import ROOT, SEED, Rate, Rig, measure, peer


@dataclass
class Row:
    work: str
    ours: str
    against: str
    value: float
    unit: str
    target: float
    ceiling: bool = False  # the target is the most allowed, not the least

    @property
    def met(self) -> bool:
        return self.value <= self.target if self.ceiling else self.value >= self.target


def race(work: str, ours: Rate, name: str, theirs: Rate, target: float) -> Row:
    def speed(rate: Rate) -> str:
        return f"{rate.per_second:,.0f} steps/s over {rate.work:,.0f}"

    return Row(work, speed(ours), f"{name}: {speed(theirs)}", ours.per_second / theirs.per_second, "×", target)


def kernel(agent: str, episodes: int, rig: Rig, **settings: int) -> Iterator[Row]:
    episodes = min(100, rig.scaled(episodes))
    grid = rig.grid(1, agent=agent, episodes=episodes, **settings)
    params = rig.params(grid)
    sizes = {key: params[key] for key in ("max_nystrom", "capacity")}
    steps, usage = rig.run(grid)
    theirs = peer("kernel", name=agent, episodes=episodes, seed=SEED, **sizes)
    work = f"`{agent}`, {sizes['max_nystrom']} landmarks, {episodes} episodes"
    yield race(work, Rate(steps, usage.cpu), "NumPy", theirs, 5)
    # The peer decides at every step, and by default sweep holds its decisions.
    steps, usage = rig.run(rig.grid(1, agent=agent, episodes=episodes, action_repeat=1, **settings))
    yield race(f"{work}, `action_repeat: 1`", Rate(steps, usage.cpu), "NumPy", theirs, 5)


def network(agent: str, steps: int, target: float, rig: Rig) -> Iterator[Row]:
    """Stable-Baselines3 rounds up to whole rollouts, so it goes first and sets the length."""
    theirs = peer(agent, steps=rig.scaled(steps), seed=SEED)
    grid = ROOT / "examples" / f"rl-zoo-{agent}.yaml"
    played, usage = rig.run(grid, f"seeds=[{SEED}]", f"total_steps={theirs.work}", "eval_episodes=0")
    # The steps that finish the last episodes may never be trained on, so they earn no credit.
    ours = Rate(min(played, theirs.work), usage.cpu)
    yield race(f"`{agent}`, RL Zoo settings", ours, "Stable-Baselines3", theirs, target)


def lander(rig: Rig) -> Iterator[Row]:
    for policy, count in (("random", 1000), ("heuristic", 400)):
        episodes = rig.scaled(count)
        figures, usage = rig.go_benchmark("./physics", f"Lander/{policy}", f"{episodes}x")
        steps = figures[f"BenchmarkLander/{policy}"]["steps"]
        theirs = peer("lander", policy=policy, episodes=episodes)
        if steps != theirs.work:
            sys.exit(f"the {policy} episodes took {steps} steps here and {theirs.work} in Gymnasium")
        yield race(f"LunarLander alone, {policy} actions", Rate(steps, usage.cpu), "Gymnasium", theirs, 5)


def products(rig: Rig) -> Iterator[Row]:
    seconds = 0.5 * rig.size
    peak = None
    if platform.machine() == "x86_64":
        peak = float(measure(["go", "run", "./scripts/bench/peak"], cores=None).output)
    figures, usage = rig.go_benchmark("./rl/internal/linalg", "^BenchmarkMul$", f"{seconds}s")
    for name, figure in figures.items():
        _, precision, transposes, shape = name.split("/")
        ours = figure["GFLOP/s"] * usage.wall / usage.cpu  # Go times by the wall clock
        theirs = peer("product", precision=precision, transposes=transposes, shape=shape, seconds=seconds)
        speed = f"{ours:.1f} GFLOP/s"
        if peak:
            speed += f", {ours / peak / (2 if precision == 'float32' else 1):.0%} of peak"
        numpy = theirs.per_second / 1e9
        yield Row(f"{precision} product {shape} {transposes}", speed, f"NumPy: {numpy:.1f} GFLOP/s", ours / numpy, "×", 0.9)


def workers(rig: Rig) -> Iterator[Row]:
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("the workers benchmark needs two cores")
    jobs = 2 * rig.scaled(12)
    grid = rig.grid(jobs, agent="kernel-q", episodes=rig.scaled(30))
    (steps, one), (_, two) = rig.run(grid), rig.run(grid, workers=2, cores=2)
    yield race(f"Two workers, {jobs} jobs, by the wall clock", Rate(steps, two.wall), "One", Rate(steps, one.wall), 1.85)


def memory(rig: Rig) -> Iterator[Row]:
    steps, usage = rig.run(rig.grid(agent="kernel-q", episodes=rig.scaled(100), max_nystrom=1000, capacity=10_000))
    work = "Peak memory of `kernel-q`, 1000 landmarks, capacity 10000"
    yield Row(work, f"over {steps:,} steps", "", usage.megabytes, " MB", 250, ceiling=True)


def scaling(rig: Rig) -> Iterator[Row]:
    cases: list[tuple[str, int, dict[str, int], str]] = [
        ("capacity", 3000, {"total_steps": rig.scaled(60_000)}, ""),
        ("episodes", rig.scaled(100), {}, ""),
        # The default replay is still filling after 100 episodes, and until then each costs more than the last.
        ("episodes", rig.scaled(100), {"capacity": 3000}, ", capacity 3000"),
    ]
    for key, small, fixed, note in cases:
        seconds, cells = [], []
        for value in (10 * small, small):
            steps, usage = rig.run(rig.grid(1, agent="kernel-q", **{key: value}, **fixed))
            seconds.append(usage.cpu)
            cells.append(f"{value}: {usage.cpu:.1f} s for {steps:,} steps")
        work = f"Time of `kernel-q` at ten times the {key}{note}"
        yield Row(work, cells[0], cells[1], seconds[0] / seconds[1], "×", 10, ceiling=True)


def overhead(rig: Rig) -> Iterator[Row]:
    jobs = rig.scaled(1000)
    _, usage = rig.run(rig.grid(jobs, env="CartPole-v1", agent="random", episodes=100, max_steps=1))
    yield Row("Cost of a job of 100 one-step episodes", f"over {jobs} jobs", "", 1000 * usage.cpu / jobs, " ms", 5, ceiling=True)


def startup(rig: Rig) -> Iterator[Row]:
    grid = rig.grid(agent="random", episodes=1)
    wall = statistics.median(measure([rig.sweep, "plan", grid]).wall for _ in range(21))
    yield Row("Start-up, by the wall clock", "`plan` of one job, median of 21", "", 1000 * wall, " ms", 50, ceiling=True)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    "kernel-q": partial(kernel, "kernel-q", 100),
    "kernel-ac": partial(kernel, "kernel-ac", 100),
    # Half the episodes, since the peer takes minutes over all of them. --size 2 plays all.
    "kernel-q-1000": partial(kernel, "kernel-q", 50, max_nystrom=1000),
    "kernel-ac-1000": partial(kernel, "kernel-ac", 50, max_nystrom=1000),
    "ppo": partial(network, "ppo", 4 * 16 * 1024, 15),
    "dqn": partial(network, "dqn", 4000, 4),
    **{benchmark.__name__: benchmark for benchmark in (lander, products, workers, memory, scaling, overhead, startup)},
}

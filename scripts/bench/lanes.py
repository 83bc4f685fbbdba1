"""The benchmarks of lanes that step side by side."""

import sys
from collections.abc import Iterator

from rig import Rate, Rig, peer
from rows import Row, race

# The two sides take turns, so that a machine whose speed drifts treats them alike.
TURNS = 3


def worlds(rig: Rig) -> Iterator[Row]:
    for policy, count in (("random", 1000), ("heuristic", 500)):
        episodes, steps, ours, theirs = rig.scaled(count), 0.0, 0.0, 0.0
        for _ in range(TURNS):
            figures, usage = rig.go_benchmark("./physics", f"SixteenWorlds/{policy}", f"{episodes}x")
            played = figures[f"BenchmarkSixteenWorlds/{policy}"]["steps"]
            replayed = peer("lander", policy=policy, episodes=episodes)
            if played != replayed.work:
                sys.exit(f"the {policy} episodes took {played} steps here and {replayed.work} in Gymnasium")
            steps, ours, theirs = steps + played, ours + usage.cpu, theirs + replayed.seconds
        yield race(f"LunarLander alone, 16 worlds, {policy} actions", Rate(steps, ours), "Gymnasium", Rate(steps, theirs), 20)


BENCHMARKS = {"worlds": worlds}

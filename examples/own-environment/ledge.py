#!/usr/bin/env python3
"""An environment in the standard library alone: stay on a ledge in gusty wind.

The observation is the position, from -1 to 1. Actions 0 and 1 step left and
right, and each step spent on the ledge pays 1.
"""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]


class Ledge:
    def __init__(self) -> None:
        self.gust = 0.2
        self.position = 0.0
        self.random = random.Random(0)

    def spec(self, request: Message) -> Message:
        self.gust = request.get("options", {}).get("gust", self.gust)
        return {"version": 1, "observation_size": 1, "actions": 2, "max_steps": 100, "threshold": 100}

    def reset(self, request: Message) -> Message:
        if "seed" in request:
            self.random.seed(request["seed"])
        self.position = self.random.uniform(-0.5, 0.5)
        return {"observation": [self.position]}

    def step(self, request: Message) -> Message:
        stride = 0.25 if request["action"] == [1] else -0.25
        self.position += stride + self.random.uniform(-self.gust, self.gust)
        fell = abs(self.position) > 1
        return {"observation": [self.position], "reward": 0 if fell else 1, "terminated": fell, "truncated": False}


def main() -> None:
    ledge = Ledge()
    operations = {"spec": ledge.spec, "reset": ledge.reset, "step": ledge.step}
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(operations[request["op"]](request)), flush=True)


if __name__ == "__main__":
    main()

"""The Python side of `env: gym:NAME`. sweep carries a copy; sweep/remote is the other side.

boot.py starts a process and loads these modules into it. That process, the parent (parent.py),
imports Gymnasium and the user's module once, and forks a worker for each job. A worker
(worker.py) holds some of the job's environments, its lanes, and steps them all for one request.
A lane (lane.py) is one environment as a job sees it: seeded, limited, and flattened to vectors.
One request may also take the steps for which an agent holds its action (holding.py).
Nothing here needs more than Gymnasium and NumPy.
"""

from __future__ import annotations

import traceback
from typing import Any

Message = dict[str, Any]


class Refusal(Exception):
    """A fault whose message says it all, so that it needs no traceback."""


def explain(error: BaseException) -> str:
    """Word an error for the job's message, and print its traceback for the job's log."""
    if isinstance(error, Refusal):
        return str(error)
    traceback.print_exc()
    return f"{type(error).__name__}: {error}"

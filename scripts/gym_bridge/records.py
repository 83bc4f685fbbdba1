"""Pack what a reset or a step gave. sweep/remote/frames.go has the layout."""

from __future__ import annotations

import json
import struct

from . import Message

# The reward; terminated, truncated and failed; and the lengths of the mask, the samples and the ending.
HEAD = struct.Struct("=d???xIII")
# The head of most records, which have nothing to tell but a reward and an observation.
PLAIN_HEAD = struct.Struct("=d16x")
REWARD_BYTES = 8
NOTHING_TO_TELL = bytes(HEAD.size - REWARD_BYTES)


def pack(observation: bytes, reward: float, terminated: bool, truncated: bool, mask: bytes, samples: bytes, ending: Message | None) -> bytes:
    text = json.dumps(ending).encode() if ending else b""
    return b"".join((HEAD.pack(reward, terminated, truncated, False, len(mask), len(samples), len(text)), observation, mask, samples, text))


def failure(observation_length: int, message: str) -> bytes:
    """Stand for a held step that failed, so that the job meets the error after the steps before it."""
    text = message.encode(errors="replace")
    return HEAD.pack(0.0, False, False, True, 0, 0, len(text)) + bytes(observation_length) + text


def is_plain(record: bytes) -> bool:
    return record.startswith(NOTHING_TO_TELL, REWARD_BYTES)

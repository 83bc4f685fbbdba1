"""Give each lane its own state of the global generators: random, numpy.random and PyTorch's.

Lanes share a process, and an environment that draws from those must still play the episode that
its seed fixes. So the state is swapped whenever another lane's turn comes. getstate and setstate
would take longer than a CartPole step, so the generators' memory is copied where a trial shows
that this does the same.
"""

from __future__ import annotations

import ctypes
import random
import struct
import sys
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

# The objects behind the functions of random and numpy.random.
PYTHON: Any = vars(random)["_inst"]
NUMPY: Any = vars(np.random.mtrand)["_rand"]
# Held for good, as its memory is written to even if the user's code replaces it.
TWISTER: Any = NUMPY._bit_generator
TWISTER_BYTES = 624 * 4 + 4  # the words, and the position among them
PLAIN_SPACES = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)


def seed(value: int) -> None:
    random.seed(value)
    np.random.seed(value % 2**32)
    seed_torch(value)


def seed_torch(value: int) -> None:
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(value)


def seed_space(space: Any, value: int) -> None:
    """Seed a space. That takes as long as a short episode and few environments draw from theirs, so a plain one waits until it is used."""
    if type(space) not in PLAIN_SPACES:
        space.seed(value)
        return
    space._np_random = None  # so that its first draw calls seed()
    space.seed = partial(seed_now, space, value)


def seed_now(space: Any, planned: int, seed: int | None = None) -> Any:
    return type(space).seed(space, planned if seed is None else seed)


class Saved:
    """The generators' state, through their own functions."""

    def __init__(self) -> None:
        self.save()

    def save(self) -> None:
        self.python, self.numpy = random.getstate(), np.random.get_state(legacy=False)
        self.torch = sys.modules["torch"].get_rng_state() if "torch" in sys.modules else None

    def restore(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        if self.torch is not None:
            sys.modules["torch"].set_rng_state(self.torch)

    def replace(self, current: Any) -> None:
        """Save the generators in current, and restore these."""
        current.save()
        self.restore()


def memory(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


def find_memory() -> tuple[memoryview, memoryview, memoryview]:
    """Find Python's twister, NumPy's twister, and the spare normal that NumPy keeps with its flag."""
    header = object.__basicsize__
    python = memory(id(PYTHON) + header, random.Random.__mro__[1].__basicsize__ - header)
    telltale = 0.123456789
    NUMPY.set_state({**NUMPY.get_state(legacy=False), "has_gauss": 1, "gauss": telltale})
    spare = memory(id(NUMPY), type(NUMPY).__basicsize__).tobytes().index(struct.pack("d", telltale))
    return python, memory(TWISTER.ctypes.state_address, TWISTER_BYTES), memory(id(NUMPY) + spare - 8, 16)


class Copied:
    """The same, through their memory."""

    places: tuple[memoryview, memoryview, memoryview]

    def __init__(self) -> None:
        self.python, self.numpy, self.spare = (memoryview(bytearray(place)) for place in self.places)
        self.gauss, self.torch = PYTHON.gauss_next, None

    def replace(self, current: Any) -> None:
        python, numpy, spare = self.places
        current.python[:], current.numpy[:], current.spare[:] = python, numpy, spare
        python[:], numpy[:], spare[:] = self.python, self.numpy, self.spare
        current.gauss, PYTHON.gauss_next = PYTHON.gauss_next, self.gauss
        if "torch" in sys.modules:
            current.torch = sys.modules["torch"].get_rng_state()
            if self.torch is not None:
                sys.modules["torch"].set_rng_state(self.torch)


def copying_works() -> bool:
    def draw() -> list[float]:
        return [random.gauss(0, 1), random.random(), np.random.normal(), np.random.random()]

    if sys.implementation.name != "cpython" or type(TWISTER).__name__ != "MT19937":
        return False
    try:
        Copied.places = find_memory()
    except (AttributeError, ValueError):
        return False
    random.seed(1)
    np.random.seed(1)
    draw()  # which leaves a spare normal in each
    state, expected = Copied(), draw()
    random.seed(2)
    np.random.seed(2)
    state.replace(Copied())
    return draw() == expected


State: type[Copied | Saved] = Copied if copying_works() else Saved

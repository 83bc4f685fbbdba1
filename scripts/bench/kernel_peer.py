"""The pooled kernel-q and kernel-ac in plain NumPy and SciPy, as a peer to time against.

It rebuilds its features and factors after each episode, as a first implementation would.
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import scipy.linalg as sl
from numpy.typing import NDArray

Array = NDArray[Any]
Step = tuple[Array, int, float, Array, bool]  # state, action, reward, next state, terminated

RUN = 20  # steps that leave the replay together


@dataclass
class Settings:
    max_nystrom: int
    capacity: int
    gamma: float = 0.99
    reg: float = 0.3  # of the value; advantages take twice this
    bandwidth: float = 0.6
    value_lambda: float = 0.87
    advantage_lambda: float = 0.4
    sweeps: int = 3
    greediness: float = 0.2  # 0 evaluates the behaviour, 1 is the full Bellman maximum
    momentum: float = 0.88
    step: float = 0.3
    eps_start: float = 0.6
    eps_decay: float = 0.97
    eps_end: float = 0.15
    age_weight: float = 0.06


@dataclass
class Replay:
    state: Array
    action: Array
    reward: Array
    next_state: Array
    terminal: Array
    chained: Array  # the next row is the step that followed
    episode: Array

    def columns(self) -> list[Array]:
        return [getattr(self, column.name) for column in fields(self)]


class Basis:
    """Matern-3/2 features on spread-out landmarks, plus a constant."""

    def __init__(self, states: Array, settings: Settings, rng: np.random.Generator) -> None:
        self.mean = states.mean(0)
        spread = states.std(0)
        spread = np.maximum(np.where(spread < 1e-6, 1, spread), np.ptp(states, axis=0) / 12)
        self.scale = spread * settings.bandwidth * np.sqrt(2 * states.shape[1])
        pool = rng.permutation(len(states))[: 6 * settings.max_nystrom]
        z = (states[pool] - self.mean) / self.scale
        picked, nearest, i = [], np.full(len(z), np.inf), 0
        for _ in range(min(settings.max_nystrom, len(z))):
            picked.append(i)
            nearest = np.minimum(nearest, np.linalg.norm(z - z[i], axis=1))
            total = np.cumsum(nearest)
            if total[-1] < 1e-6:
                break
            i = int(np.searchsorted(total, rng.random() * total[-1]))
        self.centres = z[picked]
        self.norms = (self.centres**2).sum(1)
        m = len(picked)
        self.penalty = sl.block_diag(self(states[pool[picked]])[:, :m] + 1e-8 * np.eye(m), 1e-2)

    def __call__(self, states: Array) -> Array:
        z = (states - self.mean) / self.scale
        d = z @ (-6 * self.centres.T)
        d += 3 * self.norms
        d += 3 * (z * z).sum(1)[:, None]
        np.sqrt(np.maximum(d, 0, out=d), out=d)
        out = np.ones((len(z), d.shape[1] + 1))
        np.multiply(np.exp(-d), d + 1, out=out[:, :-1])
        return out


def inverse(a: Array) -> Array:
    eye = np.eye(len(a))
    return np.asarray(sl.cho_solve(sl.cho_factor(a + 1e-10 * np.trace(a) / len(a) * eye), eye))


def discounted(x: Array, c: Array) -> Array:
    """y[t] = x[t] + c[t] * y[t+1]."""
    bands = np.ones((2, len(x)))
    bands[0, 1:] = -c[:-1]
    return np.asarray(sl.solve_banded((0, 1), bands, x, check_finite=False))


class Advantages:
    """Joint ridge fit of y = shared(s) + own[a](s), which gives the actions' own weights."""

    def __init__(self, features: Array, actions: Array, count: int, penalty: Array, reg: float) -> None:
        self.rows = [np.flatnonzero(actions == a) for a in range(count)]
        self.features = [features[r] for r in self.rows]
        self.grams = [f.T @ f for f in self.features]
        self.inverses = [inverse(g + reg * penalty) for g in self.grams]
        self.hats = [g @ i for g, i in zip(self.grams, self.inverses, strict=True)]
        self.shared = np.linalg.inv(reg * sum(self.hats) @ penalty + 0.01 * penalty)

    def fit(self, y: Array) -> Array:
        limit = 10 * np.median(np.abs(y))
        y = np.clip(y, -limit, limit)
        rhs = [f.T @ y[r] for f, r in zip(self.features, self.rows, strict=True)]
        common = self.shared @ sum(b - h @ b for b, h in zip(rhs, self.hats, strict=True))
        return np.stack([i @ (b - g @ common) for g, i, b in zip(self.grams, self.inverses, rhs, strict=True)], 1)


@dataclass
class Model:
    basis: Basis
    value: Array
    preference: Array


class Agent:
    def __init__(self, softmax: bool, actions: int, settings: Settings, rng: np.random.Generator) -> None:
        self.softmax, self.actions, self.settings, self.rng = softmax, actions, settings, rng
        self.replay: Replay | None = None
        self.model: Model | None = None
        self.episode = 0

    def act(self, state: Array) -> int:
        s = self.settings
        eps = 0 if self.softmax else max(s.eps_end, s.eps_start * s.eps_decay**self.episode)
        if self.model is None or self.rng.random() < eps:
            return int(self.rng.integers(self.actions))
        h = self.model.basis(state[None])[0] @ self.model.preference
        return int((h + self.rng.gumbel(size=self.actions) if self.softmax else h).argmax())

    def learn(self, steps: list[Step]) -> None:
        n = len(steps)
        columns: list[Array] = [np.array(column, float) for column in zip(*steps, strict=True)]
        columns += [np.arange(n) < n - 1, np.full(n, self.episode)]
        if self.replay:
            columns = [np.concatenate(pair) for pair in zip(self.replay.columns(), columns, strict=True)]
        self.episode += 1
        self.replay = self.thin(Replay(*columns))
        self.model = self.fit(self.replay)

    def thin(self, r: Replay) -> Replay:
        """Drop runs of steps from the most crowded and oldest places."""
        excess = len(r.state) - self.settings.capacity
        if excess <= 0 or self.model is None:
            return r
        cell = self.model.basis(r.state)[:, :-1].argmax(1)
        crowding = np.log(np.bincount(cell)[cell]) + self.settings.age_weight * (self.episode - r.episode)
        run = np.arange(len(cell)) // RUN
        score = np.bincount(run, crowding) / np.bincount(run) - np.bincount(run, r.terminal)
        score += 0.3 * self.rng.gumbel(size=len(score))
        keep = ~np.isin(run, np.argsort(-score)[: excess // RUN + 1])
        r.chained = r.chained & np.r_[keep[1:], True]
        return Replay(*(column[keep] for column in r.columns()))

    def fit(self, r: Replay) -> Model:
        s = self.settings
        n, action, ends = len(r.state), r.action.astype(int), np.flatnonzero(~r.chained)
        points = np.vstack([r.state, r.next_state[ends]])
        basis = Basis(r.state, s, self.rng)
        every = basis(points)
        phi, discount = every[:n], s.gamma * (1 - r.terminal)
        advantages = Advantages(phi, action, self.actions, basis.penalty, 2 * s.reg)
        gram = sum(advantages.grams)
        ridge = inverse(gram + s.reg * basis.penalty)

        def residual(v: Array) -> Array:
            following = np.roll(v[:n], -1)
            following[ends] = v[n:]
            return np.asarray(r.reward + discount * following - v[:n])

        v, target = np.zeros(len(points)), np.zeros((n, self.actions))
        if self.model:
            old = self.model.basis(points)
            v, target = old @ self.model.value, s.momentum * (old[:n] @ self.model.preference)
        for _ in range(s.sweeps):
            delta = residual(v)
            if self.model and not self.softmax:
                a = phi @ advantages.fit(delta)
                delta += s.greediness * (a.max(1) - a[np.arange(n), action])
            value = ridge @ (phi.T @ (v[:n] + discounted(delta, discount * r.chained * s.value_lambda)))
            v = every @ value
        a = phi @ advantages.fit(discounted(residual(v), discount * r.chained * s.advantage_lambda))
        a -= a.mean(1, keepdims=True)
        target += s.step * a / (a.std() + 1e-9)
        return Model(basis, value, inverse(gram + 1e-3 * basis.penalty) @ (phi.T @ target))

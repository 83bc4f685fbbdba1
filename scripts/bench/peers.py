"""One peer's share of a benchmark, in a process of its own.

    python peers.py NAME ARGUMENTS_AS_JSON

The last line printed is [work done, CPU seconds]. Imports and set-up are not timed.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

LANDER = "LunarLander-v3"
POLICY_SEED_OFFSET = 1_000_000  # as in the physics package's benchmark

Work = Callable[[], int]


def make_lander() -> Any:
    import gymnasium

    return gymnasium.make(LANDER, disable_env_checker=True)


def lander(policy: str, episodes: int) -> Work:
    """Replay recorded actions, so that only the environment is timed."""
    from gymnasium.envs.box2d import lunar_lander

    env, recordings = make_lander(), []
    heuristic: Callable[[Any, list[float]], int] = lunar_lander.heuristic
    for seed in range(episodes):
        rng = np.random.default_rng(seed + POLICY_SEED_OFFSET)
        (state, _), actions, over = env.reset(seed=seed), [], False
        while not over:
            actions.append(int(rng.integers(0, 4)) if policy == "random" else heuristic(env, state.tolist()))
            state, _, terminated, truncated, _ = env.step(actions[-1])
            over = terminated or truncated
        recordings.append(actions)

    def work() -> int:
        for seed, actions in enumerate(recordings):
            env.reset(seed=seed)
            for action in actions:
                env.step(action)
        return sum(map(len, recordings))

    return work


def kernel(name: str, episodes: int, seed: int, max_nystrom: int, capacity: int) -> Work:
    from kernel_peer import Agent, Settings

    env = make_lander()
    env.reset(seed=seed)
    agent = Agent(name == "kernel-ac", env.action_space.n, Settings(max_nystrom, capacity), np.random.default_rng(seed))

    def work() -> int:
        total = 0
        for _ in range(episodes):
            (state, _), steps, over = env.reset(), [], False
            while not over:
                action = agent.act(state)
                next_state, reward, terminated, truncated, _ = env.step(action)
                steps.append((state, action, reward, next_state, terminated))
                state, over = next_state, terminated or truncated
            total += len(steps)
            agent.learn(steps)
        return total

    return work


def ppo(steps: int, seed: int) -> Work:
    """The settings of examples/rl-zoo-ppo.yaml."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    model = PPO(
        "MlpPolicy",
        make_vec_env(make_lander, n_envs=16),
        n_steps=1024,
        batch_size=64,
        n_epochs=4,
        gamma=0.999,
        gae_lambda=0.98,
        ent_coef=0.01,
        seed=seed,
        device="cpu",
    )
    return lambda: int(model.learn(steps).num_timesteps)


def dqn(steps: int, seed: int) -> Work:
    """The settings of examples/rl-zoo-dqn.yaml."""
    from stable_baselines3 import DQN

    model = DQN(
        "MlpPolicy",
        make_lander(),
        learning_rate=6.3e-4,
        batch_size=128,
        buffer_size=50_000,
        learning_starts=0,
        target_update_interval=250,
        train_freq=4,
        gradient_steps=4,
        exploration_fraction=12_000 / steps,
        exploration_final_eps=0.1,
        policy_kwargs={"net_arch": [256, 256]},
        seed=seed,
        device="cpu",
    )
    return lambda: int(model.learn(steps).num_timesteps)


def sac(steps: int, seed: int) -> Work:
    """Work C of networks.py."""
    from stable_baselines3 import SAC

    shape = {"net_arch": [64, 64]}
    model = SAC("MlpPolicy", "Pendulum-v1", learning_rate=1e-3, learning_starts=100, batch_size=100, policy_kwargs=shape, seed=seed, device="cpu")
    return lambda: int(model.learn(steps).num_timesteps)


def gym_ppo(env: str, steps: int, seed: int, envs: int, rollout_steps: int, batch_size: int, epochs: int) -> Work:
    """The PPO of bridge.py. The default networks are 64x64."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    model = PPO("MlpPolicy", make_vec_env(env, n_envs=envs), n_steps=rollout_steps, batch_size=batch_size, n_epochs=epochs, seed=seed, device="cpu")
    return lambda: int(model.learn(steps).num_timesteps)


def plain_loop(env: str, lanes: int, rounds: int) -> Work:
    """Step one environment with random actions that were drawn beforehand. Only its first reset is seeded."""
    import gymnasium

    made = gymnasium.make(env)
    made.reset(seed=0)
    made.action_space.seed(0)
    actions = [made.action_space.sample() for _ in range(lanes * rounds)]
    actions = [int(action) if np.ndim(action) == 0 else action for action in actions]

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = made.step(action)
            if terminated or truncated:
                made.reset()
        return len(actions)

    return work


def vector_loop(env: str, lanes: int, rounds: int) -> Work:
    """The same in SyncVectorEnv, which here resets within the step, so that every step is a real one."""
    import gymnasium

    made = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make(env)] * lanes, autoreset_mode=gymnasium.vector.AutoresetMode.SAME_STEP)
    made.reset(seed=0)
    made.action_space.seed(0)
    batches = [made.action_space.sample() for _ in range(rounds)]

    def work() -> int:
        for batch in batches:
            made.step(batch)
        return lanes * rounds

    return work


def jax_ppo(seed: int, **keys: Any) -> Work:
    from jax_peer import Settings, compiled

    settings = Settings(**keys)
    train = compiled(settings, seed)
    return lambda: len(train()) * settings.envs * settings.rollout_steps


def product(precision: str, transposes: str, shape: str, seconds: float) -> Work:
    """Count the operations of as many matrix products as fit in the time."""
    rows, columns, depth = map(int, shape.split("x"))
    rng = np.random.default_rng(0)

    def operand(transpose: str, height: int, width: int) -> Any:
        return np.asarray(rng.uniform(-1, 1, (height, width)), precision, order="F" if transpose == "T" else "C")

    a, b = operand(transposes[0], rows, depth), operand(transposes[1], depth, columns)
    out = a @ b
    operations = 2 * rows * columns * depth
    batch = max(1, 10**8 // operations)  # between looks at the clock

    def work() -> int:
        done, end = 0, time.process_time() + seconds
        while time.process_time() < end:
            for _ in range(batch):
                np.matmul(a, b, out=out)
            done += batch * operations
        return done

    return work


def main() -> None:
    peers: list[Callable[..., Work]] = [lander, kernel, ppo, dqn, sac, gym_ppo, plain_loop, vector_loop, jax_ppo, product]
    work = {peer.__name__: peer for peer in peers}[sys.argv[1]](**json.loads(sys.argv[2]))
    began = time.process_time()
    done = work()
    print(json.dumps([done, time.process_time() - began]))


if __name__ == "__main__":
    main()

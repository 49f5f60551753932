"""Learns to drive the rover to a goal in Gymnasium, by a random search among linear policies."""

import gymnasium
import numpy as np

OPEN_ROOM = {"floor": {"size": ["4 m", "4 m"]}}
POLICIES, ROUNDS, STEPS = 16, 4, 120


def score(envs: gymnasium.vector.VectorEnv, weights: np.ndarray, seeds: list[int]) -> np.ndarray:
    """Run one episode in each environment, each with its own 2x2 policy, and return the sums of their rewards."""
    seen, _ = envs.reset(seed=seeds)
    total, going = np.zeros(POLICIES), np.ones(POLICIES, bool)
    for _ in range(STEPS):
        towards = seen["goal"] / np.linalg.norm(seen["goal"], axis=1, keepdims=True)
        seen, reward, terminated, _, _ = envs.step(np.einsum("nij,nj->ni", weights, towards).clip(-1, 1))
        total += reward * going
        going &= ~terminated
    return total


def main() -> np.ndarray:
    settings = {"world": OPEN_ROOM, "actions": ["forward", "turn"], "observations": [], "random_start": True}
    envs = gymnasium.make_vec("vrobot_sim.gym:vrobot/Robot-v0", POLICIES, **settings)
    random, best = np.random.default_rng(0), np.zeros((2, 2))
    for number in range(ROUNDS):
        weights = best + random.normal(0, 0.6, (POLICIES, 2, 2))
        scores = score(envs, weights, [number] * POLICIES)
        best = weights[np.argsort(scores)[-4:]].mean(axis=0)
        print(f"round {number + 1}: mean reward {scores.mean():.2f}, best {scores.max():.2f}")
    envs.close()
    print("forward and turn, from the direction of the goal:", best.round(2).tolist())
    return best


if __name__ == "__main__":
    main()

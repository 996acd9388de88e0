"""A small neural network that has learned to play by imitating expert.

    python imitator.py                          # Learn for a few minutes, and write imitator.npz.
    canasta-sim compare imitator.py greedy      # Play with what was learned.

It needs only numpy. To learn other rules, name them: python imitator.py american
"""

import functools
import itertools
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import simcore

Array = NDArray[Any]
MODEL = Path(__file__).with_suffix(".npz")
DATA_FILES = [MODEL]
HIDDEN = (256, 256)
GAMES_AT_ONCE = 1024
LEARNING_RATE = 0.002
OWN_MOVES = (
    0.1  # This share of the actions is the pupil's, so that it also learns to recover from its mistakes.
)


def activations(net: dict[str, Array], observation: Array, action_mask: Array) -> list[Array]:
    """Return the input of each layer, and last the score of each action."""
    values = [(observation - net["mean"]) / net["spread"]]
    for layer in range(len(HIDDEN) + 1):
        total = values[-1] @ net[f"weights{layer}"] + net[f"biases{layer}"]
        values.append(np.maximum(total, 0) if layer < len(HIDDEN) else np.where(action_mask, total, -np.inf))
    return values


@functools.cache
def saved_net() -> dict[str, Array]:
    return dict(np.load(MODEL))


def choose(observation: Array, action_mask: Array) -> Any:
    """This is what canasta-sim calls, with a row for each of many games."""
    return activations(saved_net(), observation, action_mask)[-1].argmax(axis=1)


def gradients(net: dict[str, Array], values: list[Array], taught: Array) -> dict[str, Array]:
    """Return the gradient of the cross-entropy with the teacher's actions."""
    error = np.exp(values[-1] - values[-1].max(axis=1, keepdims=True))
    error /= error.sum(axis=1, keepdims=True)
    error[np.arange(len(taught)), taught] -= 1
    found = {}
    for layer in reversed(range(len(HIDDEN) + 1)):
        found[f"weights{layer}"], found[f"biases{layer}"] = values[layer].T @ error, error.sum(axis=0)
        if layer:
            error = error @ net[f"weights{layer}"].T * (values[layer] > 0)
    return found


def new_net(env: simcore.BatchEnv, random: np.random.Generator) -> dict[str, Array]:
    """Return random weights, with the scale of each column as it is in expert's games."""
    env.reset()
    sample = np.concatenate([env.step(env.suggest("expert")).observation[:50] for _ in range(1000)])
    net = {"mean": sample.mean(axis=0), "spread": sample.std(axis=0) + 0.5}
    sizes = (len(env.observation_names), *HIDDEN, len(env.action_names))
    for layer, (inputs, outputs) in enumerate(itertools.pairwise(sizes)):
        net[f"weights{layer}"] = random.standard_normal((inputs, outputs), np.float32) / inputs**0.5
        net[f"biases{layer}"] = np.zeros(outputs, np.float32)
    return net


def learn(rules: str = "classic", steps: int = 30_000) -> None:
    env, random = simcore.BatchEnv(GAMES_AT_ONCE, rules=rules, seed=1, jobs=1), np.random.default_rng(0)
    net = new_net(env, random)
    momentum, squares = ({name: np.zeros_like(array) for name, array in net.items()} for _ in range(2))
    step = env.step(env.suggest("expert"))
    for count in range(1, steps + 1):
        actions, progress = env.suggest("expert"), count / steps
        rows = np.flatnonzero(step.action_mask.sum(axis=1) > 1)  # A forced action teaches nothing.
        values = activations(net, step.observation[rows], step.action_mask[rows])
        for name, gradient in gradients(net, values, actions[rows]).items():  # This is the Adam optimiser.
            momentum[name] += 0.1 * (gradient - momentum[name])
            squares[name] += max(0.002, 1 / count) * (gradient**2 - squares[name])
            net[name] -= LEARNING_RATE * (1 - progress) * momentum[name] / (np.sqrt(squares[name]) + 1e-3)
        guesses = values[-1].argmax(axis=1)
        if count % 2000 == 0:
            print(
                f"{progress:.0%} done: it picks expert's action {np.mean(guesses == actions[rows]):.0%} of the time"
            )
        actions[rows] = np.where(random.random(len(rows)) < OWN_MOVES, guesses, actions[rows])
        step = env.step(actions)
    np.savez(MODEL, allow_pickle=False, **net)


if __name__ == "__main__":
    learn(sys.argv[1] if sys.argv[1:] else "classic")

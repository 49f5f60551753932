"""Noise with no state: each number is a function of a key, a step and an index, so nothing can disturb it."""

import math

import numpy as np

from vrobot_sim.kernels.compiling import helper

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LOW_HALF = np.uint64(0xFFFFFFFF)


@helper
def _mix(bits: np.uint64) -> np.uint64:
    """Scramble 64 bits, with the constants of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def normal(key: int, step: int, index: int) -> float:
    """Return a number from the standard normal distribution, by the Box-Muller transform."""
    stream = _mix(np.uint64(key) + np.uint64(step) * _GOLDEN)
    bits = _mix(stream + np.uint64(index + 1) * _GOLDEN)
    radius = math.sqrt(-2 * math.log((float(bits >> np.uint64(32)) + 0.5) / 2.0**32))
    return radius * math.cos(math.tau * float(bits & _LOW_HALF) / 2.0**32)

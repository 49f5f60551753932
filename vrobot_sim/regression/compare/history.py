"""The largest error in each stretch of time, in a fixed amount of memory however long a bag is."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

BINS = 512
EMPTY = -1.0


class History:
    def __init__(self) -> None:
        self.bin_ns = 1_000_000
        self.largest = np.full(BINS, EMPTY)
        """Of the finite errors."""
        self.unbounded = np.zeros(BINS, bool)
        """Where NaN or infinity met another value."""

    def add(self, elapsed_ns: NDArray[np.int64], errors: ArrayLike) -> None:
        self.widen(int(elapsed_ns.max()) // BINS + 1)
        bins, errors = elapsed_ns // self.bin_ns, np.broadcast_to(np.asarray(errors, float), elapsed_ns.shape)
        finite = errors < math.inf
        np.maximum.at(self.largest, bins[finite], errors[finite])
        self.unbounded[bins[~finite]] = True

    def widen(self, least_ns: int) -> None:
        """Join neighbouring bins until each is at least so long."""
        while self.bin_ns < least_ns:
            self.bin_ns *= 2
            self.largest = np.append(self.largest.reshape(-1, 2).max(axis=1), np.full(BINS // 2, EMPTY))
            self.unbounded = np.append(self.unbounded.reshape(-1, 2).any(axis=1), np.zeros(BINS // 2, bool))

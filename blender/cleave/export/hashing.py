# SPDX-License-Identifier: GPL-3.0-or-later
"""The hashes behind Cycles' random numbers for objects, particles and islands."""

import numpy as np

from .writer import Array

MASK = 2**32 - 1


def hash_words(*given: Array | int) -> Array:
    """The final mix of Jenkins' lookup3 with a seed of 13, for one to three 32-bit words."""
    seed = 0xDEADBEEF + 4 * len(given) + 13
    words = [(seed + np.asarray(word, np.int64)) & MASK for word in (*given, 0, 0)[:3]]
    for step, turn in enumerate((14, 11, 25, 16, 4, 14, 24)):
        source, target = words[(step + 1) % 3], (step + 2) % 3
        turned = (source << turn | source >> (32 - turn)) & MASK
        words[target] = ((words[target] ^ source) - turned) & MASK
    return np.asarray(words[2], np.uint32)


def hash_names(names: list[str]) -> Array:
    numbers = []
    for name in names:
        number = 0
        for byte in memoryview(name.encode(errors="surrogateescape")).cast("b"):
            number = number * 37 + byte
        numbers.append(number & MASK)
    return hash_words(np.array(numbers), 0)

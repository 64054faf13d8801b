# SPDX-License-Identifier: GPL-3.0-or-later
"""The hashes behind Cycles' random numbers for objects, particles and islands."""

from typing import Any

import numpy as np

from .writer import Array

MASK = 2**32 - 1


def _mix(given: list[Any]) -> Any:  # noqa: ANN401
    seed = 0xDEADBEEF + 4 * len(given) + 13
    words = [(seed + word) & MASK for word in (*given, 0, 0)[:3]]
    for step, turn in enumerate((14, 11, 25, 16, 4, 14, 24)):
        source, target = words[(step + 1) % 3], (step + 2) % 3
        turned = (source << turn | source >> (32 - turn)) & MASK
        words[target] = ((words[target] ^ source) - turned) & MASK
    return words[2]


def hash_words(*given: Array | int) -> Array:
    """The final mix of Jenkins' lookup3 with a seed of 13, for one to three 32-bit words."""
    return np.asarray(_mix([np.asarray(word, np.int64) for word in given]), np.uint32)


def _name_number(name: str) -> int:
    number = 0
    for byte in memoryview(name.encode(errors="surrogateescape")).cast("b"):
        number = number * 37 + byte
    return number & MASK


def hash_name(name: str) -> int:
    """With plain integers, since numpy is slow for one."""
    return int(_mix([_name_number(name), 0]))


def hash_names(names: list[str]) -> Array:
    return hash_words(np.array([_name_number(name) for name in names]), 0)

# SPDX-License-Identifier: GPL-3.0-or-later
"""The hashes behind Cycles' random numbers for objects, particles and islands."""

MASK = 2**32 - 1


def hash_words(*given: int) -> int:
    """The final mix of Jenkins' lookup3 with a seed of 13, for one to three 32-bit words."""
    seed = 0xDEADBEEF + 4 * len(given) + 13
    words = [(seed + word) & MASK for word in (*given, 0, 0)[:3]]
    for step, turn in enumerate((14, 11, 25, 16, 4, 14, 24)):
        source, target = words[(step + 1) % 3], (step + 2) % 3
        turned = (source << turn | source >> (32 - turn)) & MASK
        words[target] = ((words[target] ^ source) - turned) & MASK
    return words[2]


def hash_name(name: str) -> int:
    number = 0
    for byte in name.encode(errors="surrogateescape"):
        number = (number * 37 + (byte if byte < 128 else byte - 256)) & MASK
    return hash_words(number, 0)

# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads IES profiles, and tells those that the renderer would refuse."""

import math
import re
from itertools import pairwise
from pathlib import Path

import bpy
from bpy.types import Node

HEAD_NUMBERS = 13  # After the TILT line and before the angles (IESNA LM-63).
MAX_ANGLES = 4096


def _text(node: Node) -> str:
    if node.mode == "INTERNAL":
        return str(node.ies.as_string()) if node.ies else ""
    path = Path(bpy.path.abspath(node.filepath, library=node.id_data.library))
    return path.read_text("latin-1") if path.is_file() else ""


def _numbers(text: str) -> list[float]:
    """Those after the TILT line and its table, up to the first word that is not one."""
    if not (tilt := re.search(r"TILT=(NONE|INCLUDE|.*)", text)):
        return []
    numbers = []
    for word in text[tilt.end() :].replace(",", " ").split():
        if not (start := re.match(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word)):
            break
        numbers.append(float(start[0]))
    has_table = tilt[1] == "INCLUDE" and len(numbers) > 1 and 0 <= numbers[1] <= MAX_ANGLES
    return numbers[2 + 2 * int(numbers[1]) :] if has_table else numbers


def profile_text(node: Node) -> str | None:
    """With nothing but the numbers that count; None if there is no profile that can be read."""
    try:
        numbers = _numbers(_text(node))
    except OSError:
        return None
    if len(numbers) < HEAD_NUMBERS or numbers[5] not in (1, 2, 3):
        return None
    if not all(count.is_integer() and 1 <= count <= MAX_ANGLES for count in numbers[3:5]):
        return None
    rows, columns = int(numbers[3]), int(numbers[4])
    middle, end = HEAD_NUMBERS + rows, HEAD_NUMBERS + rows + columns
    needed = end + rows * columns
    axes = numbers[HEAD_NUMBERS:middle], numbers[middle:end]
    if len(numbers) < needed or any(a > b for axis in axes for a, b in pairwise(axis)):
        return None
    if not all(math.fabs(number) < 1e38 for number in numbers[:needed]):
        return None
    return " ".join(["TILT=NONE", *(f"{number:.9g}" for number in numbers[:needed])])

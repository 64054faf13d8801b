# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes Cleave's XML, with its large arrays in one binary file beside it."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeVar
from xml.sax.saxutils import quoteattr

import numpy as np
from bpy.types import ID
from mathutils import Matrix
from numpy.typing import NDArray

Array = NDArray[Any]
Settings = dict[str, Any]
T = TypeVar("T")

ROOT_START, ROOT_END = '<cycles cleave="1" converted="true">\n', "</cycles>\n"
LARGEST_FLOAT = 3.4e38
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
NEEDS_ESCAPING = re.compile('[\x00-\x1f"&<>\ud800-\udfff\ufffe\uffff]')


@dataclass(slots=True)
class Element:
    """Attributes that are None are left out, and numpy arrays go into the binary file."""

    tag: str
    attributes: Settings = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    written: str = ""  # Further attributes, as `attributes_text` gives them.


def rows(matrix: Matrix) -> list[float]:
    """The twelve numbers of an affine matrix, row by row."""
    return [value for row in matrix[:3] for value in row]


def _text(value: str | float | Iterable[Any]) -> str:
    if isinstance(value, str):
        return NOT_IN_XML.sub("\ufffd", value)
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        finite = 0 if math.isnan(value) else min(max(value, -LARGEST_FLOAT), LARGEST_FLOAT)
        return f"{finite:.9g}"
    return " ".join(map(_text, value))


def floats_text(values: Iterable[float]) -> str:
    floats = tuple(values)
    text = ("%.9g " * len(floats) % floats)[:-1]
    return _text(floats) if "n" in text or "e+" in text else text  # Infinite, NaN or too large.


def attributes_text(attributes: Settings, store: Callable[[Array], str]) -> str:
    """Each has a space before it."""
    words = [""]
    for name, value in attributes.items():
        kind = type(value)  # The usual kinds go first, since a scene may have millions of these.
        if kind is float and -LARGEST_FLOAT < value < LARGEST_FLOAT:
            words.append(f'{name}="{value:.9g}"')
        elif kind is str and not NEEDS_ESCAPING.search(value):
            words.append(f'{name}="{value}"')
        elif kind is bool or kind is int:
            words.append(f'{name}="{value:d}"')
        elif (kind is tuple or kind is list) and value and type(value[0]) is float:
            words.append(f'{name}="{floats_text(value)}"')
        elif value is not None:
            text = store(value) if isinstance(value, np.ndarray) else _text(value)
            quoted = quoteattr(text) if NEEDS_ESCAPING.search(text) else f'"{text}"'
            words.append(f"{name}={quoted}")
    return " ".join(words)


def xml_text(element: Element, store: Callable[[Array], str], indent: str = "") -> str:
    own = attributes_text(element.attributes, store) if element.attributes else ""
    start = f"{indent}<{element.tag}{own}{element.written}"
    if not element.children:
        return f"{start} />\n"
    inner = indent + "  "
    content = "".join([xml_text(child, store, inner) for child in element.children])
    return f"{start}>\n{content}{indent}</{element.tag}>\n"


def arrays_path(scene: Path) -> Path:
    """The file of a scene's arrays, under a name that the scene's XML can hold."""
    return scene.with_name(NOT_IN_XML.sub("_", scene.name) + ".bin")


def id_number(owner: ID) -> int:
    """The same for a data-block and its evaluated copies, in every depsgraph and after undo."""
    return int(owner.original.session_uid)


class Writer:
    def __init__(
        self, xml: TextIO, binary: BinaryIO, name: str, warn: Callable[[str], None]
    ) -> None:
        self._xml, self._binary, self._binary_name = xml, binary, name
        self._warn = warn
        self._warned: set[str] = set()
        self._numbers: dict[Hashable, int] = {}
        self._results: dict[Hashable, Any] = {}

    def number(self, key: Hashable) -> int:
        """For names: it stays the same when this writer describes the scene again."""
        return self._numbers.setdefault(key, len(self._numbers))

    def cached(self, key: Hashable, source: ID | None, make: Callable[[], T]) -> T:
        """Calls `make`, which may write, only the first time. It must depend only on the key and
        on `source`, since a writer of updates goes on using it until `source` changes."""
        if key not in self._results:
            self._results[key] = make()
        result: T = self._results[key]
        return result

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._warn(message)

    def _store(self, array: Array) -> str:
        if array.dtype.kind == "f":
            array = array.astype(np.float32, copy=False)
            if not np.isfinite(array).all():
                self.warn("Some geometry or image holds NaN or infinity, which is taken as zero")
                array = np.nan_to_num(array, posinf=0, neginf=0)
        begin = self._binary.tell()
        self._binary.write(np.ascontiguousarray(array).ravel().data)
        return f"@{self._binary_name}[{begin}:{self._binary.tell()}]"

    def write(self, element: Element) -> None:
        self._xml.write(xml_text(element, self._store))


@contextmanager
def open_writer(path: Path, warn: Callable[[str], None]) -> Iterator[Writer]:
    """Both files appear by rename, so a failed export leaves an earlier one whole."""
    targets = (arrays_path(path), path)
    drafts = [target.with_name(target.name + ".tmp") for target in targets]
    try:
        with drafts[0].open("wb") as binary, drafts[1].open("w", encoding="utf-8") as xml:
            xml.write(ROOT_START)
            yield Writer(xml, binary, targets[0].name, warn)
            xml.write(ROOT_END)
        for draft, target in zip(drafts, targets, strict=True):
            draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)

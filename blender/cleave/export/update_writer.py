# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes a scene again and again for one renderer, as updates: an element that the renderer already
has is only counted in a <keep>, and what is known to be unchanged is not even read from Blender."""

import hashlib
import io
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import ID

from .writer import (
    ROOT_END,
    ROOT_START,
    Array,
    Element,
    T,
    Writer,
    arrays_path,
    id_number,
    xml_text,
)

SMALL_TAGS = ("instances", "state")


@dataclass(eq=False)
class Entry:
    """An element of the file's root."""

    element: Element | None  # Kept only if it is small, so that it can be amended.
    digest: Hashable = None
    text: str = ""  # Until the renderer has it.


@dataclass
class Memo:
    """What one call of `cached` wrote and gave."""

    source: int | None
    items: list[Entry | Hashable] = field(default_factory=list)  # Keys stand for inner calls.
    result: Any = None
    digests: Counter[bytes] = field(default_factory=Counter)


def _digest(element: Element) -> bytes:
    hashed = hashlib.sha1(usedforsecurity=False)

    def absorb(array: Array) -> str:
        hashed.update(np.ascontiguousarray(array).ravel().data)
        return f"{array.dtype.str}{array.size}"

    hashed.update(xml_text(element, absorb).encode())
    return hashed.digest()


class UpdateWriter(Writer):
    """After an exception, or an update that the renderer refused, it is of no more use."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path, self._arrays = path, arrays_path(path)
        super().__init__(io.StringIO(), io.BytesIO(), self._arrays.name, warn)
        self._memos: dict[Hashable, Memo] = {}
        self._open = Memo(None)
        self._held: dict[Hashable, int] = {}  # The renderer's elements, and their places.
        self._entries: dict[int, Entry] = {}  # By the identity of their elements.
        self.has_changed = False  # Whether the last update differs from the one before.

    def _fill(self, entry: Entry, element: Element, digest: Hashable) -> None:
        entry.digest = digest
        entry.text = "" if digest in self._held else xml_text(element, self._store)

    def write(self, element: Element) -> None:
        digest = _digest(element)
        self._open.digests[digest] += 1  # Duplicates are numbered: none may be kept twice.
        entry = Entry(element if element.tag in SMALL_TAGS else None)
        self._fill(entry, element, (digest, self._open.digests[digest]))
        self._open.items.append(entry)

    def amend(self, element: Element) -> None:
        """Notes a change to an element of the last update, which must have no duplicate."""
        self._fill(self._entries[id(element)], element, (_digest(element), 1))

    def _record(self, source: int | None, make: Callable[[], Any]) -> Memo:
        outer, memo = self._open, Memo(source)
        self._open = memo
        memo.result = make()
        self._open = outer
        return memo

    def cached(self, key: Hashable, source: ID | None, make: Callable[[], T]) -> T:
        if key not in self._memos:
            self._memos[key] = self._record(id_number(source) if source else None, make)
        self._open.items.append(key)
        result: T = self._memos[key].result
        return result

    def refresh(self, make: Callable[[ID], T], owner: ID) -> T:
        """Lets `make` renew what was forgotten, which then stays in its old place in the file."""
        result: T = self._record(None, lambda: make(owner)).result
        return result

    def results(self, source: int | None = None) -> list[Any]:
        return [memo.result for memo in self._memos.values() if source in (None, memo.source)]

    def is_cached(self, key: Hashable) -> bool:
        memo = self._memos.get(key)
        return bool(memo and all(isinstance(i, Entry) or i in self._memos for i in memo.items))

    def forget(self, key: Hashable) -> None:
        self._memos.pop(key, None)

    def forget_sources(self, has_changed: Callable[[int], bool]) -> None:
        """A shader goes with its images."""
        memos = [(key, memo) for key, memo in self._memos.items() if memo.source is not None]
        gone = {key for key, memo in memos if has_changed(memo.source or 0)}
        for key, memo in memos if gone else ():
            if key in gone or not gone.isdisjoint(memo.items):
                del self._memos[key]

    def _flatten(self, memo: Memo, reached: dict[Hashable, Memo]) -> Iterator[Entry]:
        for item in memo.items:
            if isinstance(item, Entry):
                yield item
            elif item not in reached:
                reached[item] = self._memos[item]
                yield from self._flatten(reached[item], reached)

    def _lines(self, entries: list[Entry]) -> Iterator[str]:
        first = count = 0
        for entry in [*entries, Entry(None, text=ROOT_END)]:
            place = None if entry.text else self._held[entry.digest]
            if count and place != first + count:
                yield f'<keep first="{first}" count="{count}" />\n'
                count = 0
            if place is None:
                yield entry.text
                entry.text = ""
            else:
                first, count = place - count, count + 1

    @contextmanager
    def update(self) -> Iterator[None]:
        """What is written inside the `with` statement is the whole new scene."""
        self._open = Memo(None)
        with self._arrays.open("wb") as self._binary:
            yield
        reached: dict[Hashable, Memo] = {}
        entries = list(self._flatten(self._open, reached))
        held = {entry.digest: place for place, entry in enumerate(entries)}
        self.has_changed = held != self._held or any(entry.text for entry in entries)
        self.path.write_text(ROOT_START + "".join(self._lines(entries)), "utf-8")
        self._memos, self._held = reached, held
        self._entries = {id(entry.element): entry for entry in entries if entry.element}

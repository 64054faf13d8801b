"""Turns Python's values into the library's, and refuses those that C would silently change."""

from __future__ import annotations

import ctypes
import dataclasses
import operator
import os
from collections.abc import Mapping
from typing import Any, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._errors import ArgumentError

T = TypeVar("T")
FloatArray = NDArray[np.float32]
FilePath = Union[str, "os.PathLike[str]"]

INTEGER_TYPES = (ctypes.c_int, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_size_t)


def text(value: FilePath) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ArgumentError(f"{value!r} holds a zero byte")
    return encoded


def choice(name: str, value: str, choices: Mapping[str, T]) -> T:
    if value not in choices:
        raise ArgumentError(f"{name} is {value!r}, and must be one of {', '.join(choices)}")
    return choices[value]


def positive(name: str, value: T) -> T:
    """For a field in which C takes zero for the default, which here is None."""
    if isinstance(value, (str, bytes)):
        raise TypeError(f"{name} cannot be {value!r}: it is a number")
    if value is not None and not value > 0:  # type: ignore[operator]
        raise ArgumentError(f"{name} is {value}, and must be above 0")
    return value


def filled(struct: Any, **fields: Any) -> Any:
    """A struct with its `size` set. A field that is None stays zero."""
    types = dict(struct._fields_)
    result = struct(ctypes.sizeof(struct)) if "size" in types else struct()
    result.keeps_alive = fields  # ctypes copies a struct into a field, and forgets the original.
    for name, value in fields.items():
        if value is None:
            continue
        kind = types[name]
        try:
            setattr(result, name, text(value) if kind is _abi.Text else value)
        except TypeError as cause:
            raise TypeError(f"{name} cannot be {value!r}: {cause}") from None
        if kind in INTEGER_TYPES and getattr(result, name) != operator.index(value):
            raise ArgumentError(f"{name} is {value}, which is out of range")
    return result


def record(kind: type[T], struct: Any, **own: Any) -> T:
    """A dataclass with the struct's fields of the same names, other than those given."""
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        value = own.get(field.name, getattr(struct, field.name))
        own[field.name] = value.decode(errors="replace") if isinstance(value, bytes) else value
    return kind(**own)


def floats(name: str, values: ArrayLike, *shape: int | None) -> FloatArray:
    """Packed single floats. If there is a shape, None in it stands for any length."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} must be numbers, not {array.dtype}")
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape))
    if shape and not fits:
        wanted = " x ".join("N" if side is None else str(side) for side in shape)
        raise ArgumentError(f"{name} must have the shape {wanted}, not {array.shape}")
    return np.ascontiguousarray(array, np.float32)


def indices(name: str, values: ArrayLike) -> NDArray[np.uint32]:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise ArgumentError(f"{name} must be integers, not {array.dtype}")
    if array.size and not 0 <= array.min() <= array.max() < 2**32:
        raise ArgumentError(f"{name} runs from {array.min()} to {array.max()}, out of range")
    return np.ascontiguousarray(array, np.uint32)


def affine_rows(name: str, matrices: FloatArray) -> FloatArray:
    """The library's transforms are the first three rows of 4 x 4 matrices."""
    if matrices.shape[-2:] != (4, 4):
        return matrices
    if not np.allclose(matrices[..., 3, :], (0, 0, 0, 1), atol=1e-5):
        raise ArgumentError(f"the last row of {name} must be 0 0 0 1; is the matrix transposed?")
    return np.ascontiguousarray(matrices[..., :3, :])


def transform(matrix: ArrayLike | None) -> Any:
    """A pointer to twelve floats, or NULL for the identity."""
    if matrix is None:
        return None
    rows = affine_rows("transform", floats("transform", matrix))
    if rows.shape != (3, 4):
        raise ArgumentError(f"transform must have the shape 4 x 4 or 3 x 4, not {rows.shape}")
    return rows.ctypes.data_as(_abi.Floats)


def packed(array: NDArray[Any] | None) -> Any:
    """A cleave_array, which keeps its numbers alive."""
    if array is None:
        return None
    result = _abi.Array(array.ctypes.data)
    result.keeps_alive = array
    return result

# SPDX-License-Identifier: GPL-3.0-or-later
"""What can arrive at a socket of a flattened node tree: a constant, or a node's output."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bpy.types import NodeSocket

from .attributes import OBJECT_COLOR, OBJECT_INDEX
from .color_spaces import luminance_weights
from .compatibility import optional_property
from .node_settings import attribute_name
from .node_table import NodeSpec
from .object_attributes import ABSENT
from .writer import Element, Settings

SCALARS = ("VALUE", "INT", "BOOLEAN")
VALUELESS = ("SHADER", "BUNDLE", "CLOSURE", "CUSTOM", "GEOMETRY", "MATRIX")
OBJECT_INFO = {"Color": OBJECT_COLOR, "Alpha": OBJECT_COLOR, "Object Index": OBJECT_INDEX}

Known = dict[str, tuple[float, ...] | None]  # Attributes that are the same wherever a shader runs.


class Constant(NamedTuple):
    type: str
    value: Any
    is_default: bool = False  # It is an unlinked socket's value, not a node's result.


@dataclass(slots=True)
class ExportedNode:
    element: Element
    id: str
    spec: NodeSpec | None
    settings: Settings  # With those that the element has as text.
    linked: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)


class Output(NamedTuple):
    type: str
    node: ExportedNode
    socket: str


Source = Constant | Output | None
ONE = Constant("VALUE", 1.0)


def socket_value(socket: NodeSocket, kind: str) -> Any:  # noqa: ANN401
    """`kind` is its type. None if it has no value."""
    if kind == "VALUE":
        return socket.default_value
    if kind in ("RGBA", "VECTOR"):
        return (*socket.default_value[:], 0.0)[:3]
    return None if kind in VALUELESS else optional_property(socket, "default_value")


def socket_constant(socket: NodeSocket, is_default: bool) -> Constant | None:
    value = socket_value(socket, kind := socket.type)
    return None if value is None else Constant(kind, value, is_default)


def convert_constant(constant: Constant, to: str) -> Constant:
    value = constant.value
    if constant.type in SCALARS and to in ("RGBA", "VECTOR"):
        value = (float(value),) * 3
    elif constant.type in ("RGBA", "VECTOR") and to in SCALARS:
        weights = luminance_weights() if constant.type == "RGBA" else (1 / 3,) * 3
        value = sum(weight * part for weight, part in zip(weights, value, strict=True))
    value = int(value) if to == "INT" else value > 0 if to == "BOOLEAN" else value
    return constant._replace(type=to, value=value)


def known_constant(output: NodeSocket, known: Known) -> Constant | None:
    node = output.node
    if node.type == "ATTRIBUTE":
        name = attribute_name(node)
    else:
        name = OBJECT_INFO.get(output.identifier, "") if node.type == "OBJECT_INFO" else ""
    if name not in known:
        return None
    *color, alpha = map(float, known[name] or ABSENT)
    if output.type != "VALUE":
        return Constant(output.type, tuple(color))
    return Constant("VALUE", alpha if output.identifier == "Alpha" else sum(color) / 3)

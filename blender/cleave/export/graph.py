# SPDX-License-Identifier: GPL-3.0-or-later
"""Flattens a node tree: groups, reroutes and muted nodes go, and only what is used stays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Node, NodeSocket, NodeTree, bpy_prop_collection

from .attributes import TEXTURE_OFFSET, TEXTURE_SCALE
from .colors import matrix_from_rec_709
from .compatibility import optional_property
from .images import ImageExporter
from .node_settings import attributes_read, has_profile, node_settings, reads_generated
from .node_table import NODE_SPECS, SPECTRAL_NODES, UNREAD_INPUTS, NodeSpec, socket_name
from .writer import Array, Element, Settings, Writer

Groups = tuple[Node, ...]  # The group nodes that lead to a tree, from the outermost.

LUMINANCE = (0.2126729, 0.7151522, 0.0721750)
NO_PROFILE = 100.0  # What Cycles' IES node then gives.
SCALARS = ("VALUE", "INT", "BOOLEAN")
VALUELESS = ("SHADER", "BUNDLE", "CLOSURE", "CUSTOM", "GEOMETRY", "MATRIX")

# For each socket type, a node that passes such a value on: its name, input, output and settings.
PASSTHROUGH_NODES: dict[str, tuple[str, str, str, Settings]] = {
    "VALUE": ("math", "value1", "value", {"value2": 0}),
    "INT": ("math", "value1", "value", {"math_type": "trunc"}),
    "BOOLEAN": ("math", "value1", "value", {"math_type": "greater_than", "value2": 0}),
    "VECTOR": ("vector_math", "vector1", "vector", {}),
    "RGBA": ("mix", "color1", "color", {"fac": 0}),
    "SHADER": ("emission", "color", "emission", {"strength": 1}),
}


class Constant(NamedTuple):
    type: str
    value: Any
    is_default: bool = False  # It is an unlinked socket's value, not a node's result.


@dataclass
class ExportedNode:
    element: Element
    spec: NodeSpec | None = None
    linked: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)


class Output(NamedTuple):
    type: str
    node: ExportedNode
    socket: str


Source = Constant | Output | None
ONE = Constant("VALUE", 1.0)


def _constant(socket: NodeSocket, is_default: bool) -> Constant | None:
    value = None if socket.type in VALUELESS else optional_property(socket, "default_value")
    if socket.type in ("RGBA", "VECTOR") and value is not None:
        value = (*value, 0.0)[:3]
    return None if value is None else Constant(socket.type, value, is_default)


def _convert_constant(constant: Constant, to: str) -> Constant:
    value = constant.value
    if constant.type in SCALARS and to in ("RGBA", "VECTOR"):
        value = (float(value),) * 3
    elif constant.type in ("RGBA", "VECTOR") and to in SCALARS:
        weights = LUMINANCE if constant.type == "RGBA" else (1 / 3,) * 3
        value = sum(weight * part for weight, part in zip(weights, value, strict=True))
    value = int(value) if to == "INT" else value > 0 if to == "BOOLEAN" else value
    return constant._replace(type=to, value=value)


def is_group(node: Node) -> bool:
    types = bpy.types
    return isinstance(
        node, (types.ShaderNodeGroup, types.ShaderNodeCustomGroup, types.NodeCustomGroup)
    )


def _node_spec(node: Node) -> NodeSpec | None:
    key = node.bl_idname.removeprefix("ShaderNode")
    if key in ("Mix", "MapRange"):
        is_split = key == "Mix" and node.data_type == "VECTOR" and node.factor_mode != "UNIFORM"
        key += ":" + (node.factor_mode if is_split else node.data_type)
    return NODE_SPECS.get(key)


def _matching(sockets: bpy_prop_collection, socket: NodeSocket) -> NodeSocket | None:
    return next((other for other in sockets if other.identifier == socket.identifier), None)


class GraphExporter:
    """`owner` names the material, light or world in warnings. `border` is the part of the frame
    that is rendered, if not all: left, right, bottom and top."""

    def __init__(
        self,
        tree: NodeTree,
        owner: str,
        writer: Writer,
        images: ImageExporter,
        border: list[float] | None,
    ) -> None:
        self._border = border
        self._owner, self._writer, self._images = owner, writer, images
        self._nodes: list[ExportedNode] = []
        self._links: list[Element] = []
        self._placed: dict[tuple[Groups, Node], ExportedNode] = {}
        self._incoming: dict[NodeTree, dict[NodeSocket, NodeSocket]] = {}
        self._waiting: list[tuple[Groups, Node, ExportedNode]] = []
        roots = [tree.get_output_node("CYCLES")]
        self._has_volume = any(
            root.type == "OUTPUT_MATERIAL" and self._origin(root.inputs["Volume"])
            for root in filter(None, roots)
        )
        roots += [node for node in tree.nodes if node.type == "OUTPUT_AOV" and not node.mute]
        for root in filter(None, roots):
            self._place((), root)
        while self._waiting:  # Not by recursion, since a chain may have thousands of nodes.
            self._fill(*self._waiting.pop())

    def elements(self) -> list[Element]:
        return [node.element for node in self._nodes] + self._links

    def attributes(self) -> set[str]:
        names: set[str] = set()
        for node in self._nodes:
            if node.spec:
                names |= attributes_read(node.spec, node.element.attributes, node.linked, node.used)
        return names

    def _add(self, name: str, settings: Settings, spec: NodeSpec | None = None) -> ExportedNode:
        self._nodes.append(
            ExportedNode(Element(name, {"id": f"n{len(self._nodes)}"} | settings), spec)
        )
        return self._nodes[-1]

    def _warn(self, node: Node, problem: str) -> None:
        self._writer.warn(f'{self._owner}: the node "{node.name}" {problem}')

    def _place(self, groups: Groups, node: Node) -> ExportedNode | None:
        spec = _node_spec(node)
        if not spec:
            self._warn(node, "is not supported")
            return None
        if (groups, node) not in self._placed:
            title = self._owner.replace('"', "") + f": {node.name}"  # For the renderer's warnings.
            settings = {"name": title} | node_settings(node, spec, self._images)
            self._placed[groups, node] = self._add(spec.name, settings, spec)
            self._waiting.append((groups, node, self._placed[groups, node]))
        return self._placed[groups, node]

    def _connect(self, target: ExportedNode, name: str, source: Constant | Output) -> None:
        if isinstance(source, Constant):
            target.element.attributes[name] = source.value
            return
        target.linked.add(name)
        source.node.used.add(source.socket)
        start, end = source.node.element.attributes["id"], target.element.attributes["id"]
        ends = {"from": f"{start} {source.socket}", "to": f"{end} {name}"}
        self._links.append(Element("connect", ends))

    def _pass_through(self, source: Constant | Output, to: str) -> Output:
        name, socket, result, settings = PASSTHROUGH_NODES[to]
        if isinstance(source, Constant) and to == "SHADER":
            source = _convert_constant(source, "RGBA")
        passthrough = self._add(name, settings)
        self._connect(passthrough, socket, source)
        return Output(to, passthrough, result)

    def _texture_space(self) -> Output:
        """Generated coordinates for the inside of a mesh, where no vertex can give them."""
        sum_ = self._add("vector_math", {"math_type": "multiply_add"})
        self._connect(
            sum_, "vector1", Output("VECTOR", self._add("texture_coordinate", {}), "object")
        )
        for socket, name in (("vector2", TEXTURE_SCALE), ("vector3", TEXTURE_OFFSET)):
            lookup = self._add("attribute", {"attribute": name}, NODE_SPECS["Attribute"])
            self._connect(sum_, socket, Output("VECTOR", lookup, "vector"))
        return Output("VECTOR", sum_, "vector")

    def _mapped(self, vector: Output, matrix: Array, offset: Sequence[float] = (0, 0, 0)) -> Output:
        joined = self._add("combine_xyz", {})
        for axis, row in zip("xyz", matrix.tolist(), strict=True):
            product = self._add("vector_math", {"math_type": "dot_product", "vector2": row})
            self._connect(product, "vector1", vector)
            self._connect(joined, axis, Output("VALUE", product, "value"))
        moved = self._add("vector_math", {"vector2": offset})
        self._connect(moved, "vector1", Output("VECTOR", joined, "vector"))
        if vector.type == "VECTOR":
            return Output("VECTOR", moved, "vector")
        return self._pass_through(Output("VECTOR", moved, "vector"), vector.type)

    def _corrected(self, node: Node, output: Output) -> Output:
        """For the few outputs that the renderer cannot give as Cycles does."""
        is_spectral = node.type in SPECTRAL_NODES
        if output.socket == "window" and self._border:
            left, right, bottom, top = self._border
            return self._mapped(output, np.diag((right - left, top - bottom, 1)), (left, bottom, 0))
        matrix = matrix_from_rec_709() if is_spectral else None
        return output if matrix is None else self._mapped(output, matrix)

    def _convert(self, source: Source, to: str) -> Source:
        if source is None or source.type == to:
            return source
        if (
            source.type == "SHADER"
            or source.type not in PASSTHROUGH_NODES
            or to not in PASSTHROUGH_NODES
        ):
            return None
        if isinstance(source, Constant) and to != "SHADER":
            return _convert_constant(source, to)
        # Since 5.0 a link keeps its type through groups, and is converted only where it is used.
        return (
            source
            if bpy.app.version >= (5, 0) and to != "SHADER"
            else self._pass_through(source, to)
        )

    def _fill(self, groups: Groups, node: Node, target: ExportedNode) -> None:
        assert target.spec
        for socket in node.inputs:
            if not socket.enabled or socket.identifier in UNREAD_INPUTS:
                continue
            source = self._input(groups, socket) or _constant(socket, is_default=True)
            # Left alone, such a socket takes the normal, a texture coordinate or the like.
            is_implicit = socket.hide_value and (socket.type == "VECTOR" or socket.name == "Random")
            if is_implicit and isinstance(source, Constant):
                source = None if source.is_default else self._pass_through(source, socket.type)
            if source:
                self._connect(target, socket_name(target.spec.inputs, socket.identifier), source)
        if self._has_volume and reads_generated(target.spec, target.linked):
            self._connect(target, "vector", self._texture_space())

    def _origin(self, socket: NodeSocket) -> NodeSocket | None:
        tree = socket.id_data
        if tree not in self._incoming:
            self._incoming[tree] = {
                link.to_socket: link.from_socket
                for link in tree.links
                if link.is_valid and not link.is_muted and link.from_socket.enabled
            }
        return self._incoming[tree].get(socket)

    def _input(self, groups: Groups, socket: NodeSocket | None) -> Source:
        """What arrives at an input, as the socket's type."""
        if socket is None:
            return None
        origin = self._origin(socket)
        while origin and origin.node.type == "REROUTE":
            origin = self._origin(origin.node.inputs[0])
        source = self._convert(self._output(groups, origin), socket.type) if origin else None
        return source or _constant(socket, is_default=True)

    def _output(self, groups: Groups, socket: NodeSocket) -> Source:
        node = socket.node
        if node.mute:
            inlets = (link.from_socket for link in node.internal_links if link.to_socket == socket)
            return self._convert(self._input(groups, next(inlets, None)), socket.type)
        if node.type == "GROUP_INPUT":
            return (
                self._input(groups[:-1], _matching(groups[-1].inputs, socket)) if groups else None
            )
        if is_group(node):
            inside = node.node_tree.nodes if node.node_tree else ()
            exits = [n for n in inside if n.type == "GROUP_OUTPUT" and n.is_active_output]
            return (
                self._input((*groups, node), _matching(exits[0].inputs, socket)) if exits else None
            )
        if node.type in ("RGB", "VALUE"):
            return _constant(socket, is_default=False)
        if self._has_volume and socket.identifier == "Generated" and not node.from_instancer:
            return self._texture_space()
        if node.type == "TEX_IES" and not has_profile(node):
            self._warn(node, "has no profile that can be read")
            product = self._add("math", {"math_type": "multiply", "value2": NO_PROFILE})
            self._connect(product, "value1", self._input(groups, node.inputs["Strength"]) or ONE)
            return Output("VALUE", product, "value")
        placed = self._place(groups, node)
        if not placed or not placed.spec:
            return None
        output = Output(socket.type, placed, socket_name(placed.spec.outputs, socket.identifier))
        return self._corrected(node, output)

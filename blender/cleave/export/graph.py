# SPDX-License-Identifier: GPL-3.0-or-later
"""Flattens a node tree: groups, reroutes and muted nodes go, and only what is used stays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Node, NodeSocket, NodeTree

from .aovs import aov_layer
from .attributes import TEXTURE_OFFSET, TEXTURE_SCALE, VOLUME, safe_name
from .graph_values import (
    ONE,
    Constant,
    ExportedNode,
    Known,
    Output,
    Source,
    convert_constant,
    known_constant,
    socket_constant,
)
from .ies import profile_text
from .images import ImageExporter
from .node_settings import attributes_read, node_settings, reads_generated
from .node_table import NODE_SPECS, NodeSpec, socket_name
from .raycast import SAMPLER, is_sampled_attribute, name_input, sampler_output
from .tree_cache import Outlet, Recipe, TreeCache, is_group
from .writer import Array, Element, Settings, Writer

Groups = tuple[Node, ...]  # The group nodes that lead to a tree, from the outermost.

NO_PROFILE = 100.0  # What Cycles' IES node then gives.

# For each socket type, a node that passes such a value on: its name, input, output and settings.
PASSTHROUGH_NODES: dict[str, tuple[str, str, str, Settings]] = {
    "VALUE": ("math", "value1", "value", {"value2": 0}),
    "INT": ("math", "value1", "value", {"math_type": "trunc"}),
    "BOOLEAN": ("math", "value1", "value", {"math_type": "greater_than", "value2": 0}),
    "VECTOR": ("vector_math", "vector1", "vector", {}),
    "RGBA": ("mix", "color1", "color", {"fac": 0}),
    "SHADER": ("emission", "color", "emission", {"strength": 1}),
}


def _node_spec(node: Node) -> NodeSpec | None:
    key = node.bl_idname.removeprefix("ShaderNode")
    if key in ("Mix", "MapRange"):
        is_split = key == "Mix" and node.data_type == "VECTOR" and node.factor_mode != "UNIFORM"
        key += ":" + (node.factor_mode if is_split else node.data_type)
    return NODE_SPECS.get(key)


def _aov_nodes(tree: NodeTree, groups: Groups = ()) -> Iterator[tuple[Groups, Node]]:
    for node in tree.nodes:
        if node.type == "OUTPUT_AOV" and not node.mute:
            yield groups, node
        elif is_group(node) and node.node_tree and not node.mute:
            yield from _aov_nodes(node.node_tree, (*groups, node))


class GraphContext(NamedTuple):
    """What all the trees of an export share."""

    writer: Writer
    images: ImageExporter
    border: list[float] | None  # The part of the frame that is rendered: left, right, bottom, top.
    aovs: dict[str, str]  # The view layer's, with their types.
    trees: TreeCache


class GraphExporter:
    """`owner` names the material, light or world in warnings."""

    def __init__(self, tree: NodeTree, owner: str, context: GraphContext, known: Known) -> None:
        self._owner, self._title, self._known = owner, owner.replace('"', ""), known
        self._writer, self._images, self._border, aovs, self._trees = context
        self._nodes: list[ExportedNode] = []
        self._links: list[Element] = []
        self._placed: dict[tuple[Groups, Node], ExportedNode] = {}
        self._waiting: list[tuple[Groups, Recipe, ExportedNode]] = []
        self._is_in_volume = self._has_volume = False
        root = tree.get_output_node("CYCLES")
        output = self._place((), root) if root else None
        aovs_vary = self._add_aovs(tree, aovs)
        self._fill_waiting()
        if output and root.type == "OUTPUT_MATERIAL":
            # Generated coordinates differ there, so it shares no node with the surface.
            self._placed, self._is_in_volume = {}, True
            if volume := self._input((), root.inputs["Volume"]):
                self._connect(output, "volume", volume)
                self._has_volume = True
            elif aovs_vary and "surface" not in output.linked:  # Cycles lets rays through then.
                clear = self._add("transparent_bsdf", {"color": (1.0, 1.0, 1.0)})
                self._connect(output, "surface", Output("SHADER", clear, "bsdf"))
            self._fill_waiting()

    def _fill_waiting(self) -> None:
        while self._waiting:  # Not by recursion, since a chain may have thousands of nodes.
            self._fill(*self._waiting.pop())

    def _add_aovs(self, tree: NodeTree, types: dict[str, str]) -> bool:
        """Whether any varies. The renderer takes one for a colour if that input is linked."""
        counts, varies = Counter[str](), False
        for groups, node in _aov_nodes(tree) if types else ():
            if (name := node.aov_name) not in types:
                continue
            target = self._add("aov_output", {"name": aov_layer(name, counts[name])})
            counts[name] += 1
            socket = node.inputs[types[name].title()]
            source = self._input(groups, socket) or ONE
            varies |= isinstance(source, Output)
            self._connect(target, types[name].lower(), self._pass_through(source, socket.type))
        return varies

    def elements(self) -> list[Element]:
        return [node.element for node in self._nodes] + self._links

    def attributes(self) -> set[str]:
        names = {VOLUME} if self._has_volume else set()
        for node in self._nodes:
            if node.spec:
                settings = node.settings | node.element.attributes
                names |= attributes_read(node.spec, settings, node.linked, node.used)
        return names

    def _add(self, name: str, settings: Settings, spec: NodeSpec | None = None) -> ExportedNode:
        own = {"id": f"n{len(self._nodes)}"}
        self._nodes.append(ExportedNode(Element(name, own | settings), own["id"], spec, {}))
        return self._nodes[-1]

    def _warn(self, node: Node, problem: str) -> None:
        self._writer.warn(f'{self._owner}: the node "{node.name}" {problem}')

    def _follow(self, groups: Groups, recipe: Recipe, settings: Settings) -> ExportedNode:
        spec, name = recipe.spec, f"n{len(self._nodes)}"
        element = Element(
            spec.name, settings | recipe.unwritten, [], f' id="{name}"{recipe.written}'
        )
        self._nodes.append(made := ExportedNode(element, name, spec, recipe.settings))
        self._waiting.append((groups, recipe, made))
        return made

    def _place(self, groups: Groups, node: Node) -> ExportedNode | None:
        if placed := self._placed.get((groups, node)):
            return placed
        recipe = self._trees.recipes.get(node)
        if not recipe or "filename" in recipe.settings:  # Each user of an image must ask for it.
            if not (spec := _node_spec(node)):
                self._warn(node, "is not supported")
                return None
            recipe = self._trees.recipe(node, spec, node_settings(node, spec, self._images))
            self._trees.recipes[node] = recipe
        title = {"name": f"{self._title}: {recipe.name}"}  # For the renderer's warnings.
        placed = self._placed[groups, node] = self._follow(groups, recipe, title)
        return placed

    def _connect(self, target: ExportedNode, name: str, source: Constant | Output) -> None:
        if isinstance(source, Constant):
            target.element.attributes[name] = source.value
            return
        target.linked.add(name)
        source.node.used.add(source.socket)
        ends = f' from="{source.node.id} {source.socket}" to="{target.id} {name}"'
        self._links.append(Element("connect", {}, [], ends))

    def _pass_through(self, source: Constant | Output, to: str) -> Output:
        name, socket, result, settings = PASSTHROUGH_NODES[to]
        if isinstance(source, Constant) and to == "SHADER":
            source = convert_constant(source, "RGBA")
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

    def _sampled_attribute(self, groups: Groups, output: NodeSocket) -> Source:
        node, name = output.node, name_input(output)
        if name.is_linked:
            self._warn(node, "cannot take the name of an attribute from a link")
        settings = {"attribute": safe_name(name.default_value), "only_local": node.only_local}
        sampler = self._follow(groups, self._trees.recipe(node, SAMPLER, settings), {})
        return Output(output.type, sampler, sampler_output(output))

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

    def _use(self, groups: Groups, outlet: Outlet) -> Output:
        placed = self._place(groups, outlet.node)
        assert placed
        output = Output(outlet.type, placed, outlet.name)
        if outlet.name == "window" and self._border:  # The renderer's is within the border.
            left, right, bottom, top = self._border
            return self._mapped(output, np.diag((right - left, top - bottom, 1)), (left, bottom, 0))
        return output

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
            return convert_constant(source, to)
        # Since 5.0 a link keeps its type through groups, and is converted only where it is used.
        return (
            source
            if bpy.app.version >= (5, 0) and to != "SHADER"
            else self._pass_through(source, to)
        )

    def _fill(self, groups: Groups, recipe: Recipe, target: ExportedNode) -> None:
        for socket, name, is_implicit in recipe.linked:
            source = self._input(groups, socket)
            if is_implicit and isinstance(source, Constant):
                source = None if source.is_default else self._pass_through(source, socket.type)
            if source:
                self._connect(target, name, source)
        if self._is_in_volume and reads_generated(recipe.spec, target.linked):
            self._connect(target, "vector", self._texture_space())

    def _input(self, groups: Groups, socket: NodeSocket | None) -> Source:
        """What arrives at an input, as the socket's type."""
        if socket is None:
            return None
        kind, origin, default = self._trees.inlet(socket)
        return (self._convert(self._output(groups, origin), kind) if origin else None) or default

    def _output(self, groups: Groups, socket: NodeSocket) -> Source:
        outlet = self._trees.outlets.get(socket)
        if outlet and not (self._known or self._is_in_volume):
            return self._use(groups, outlet)
        node = socket.node
        if node.mute:
            inlets = (link.from_socket for link in node.internal_links if link.to_socket == socket)
            return self._convert(self._input(groups, next(inlets, None)), socket.type)
        if node.type == "GROUP_INPUT":
            outer = self._trees.matching_input(groups[-1], socket) if groups else None
            return self._input(groups[:-1], outer)
        if is_group(node):
            exit_ = node.node_tree and self._trees.exit(node.node_tree)
            inner = self._trees.matching_input(exit_, socket) if exit_ else None
            return self._input((*groups, node), inner)
        if node.type in ("RGB", "VALUE"):
            return socket_constant(socket, is_default=False)
        if self._known and (constant := known_constant(socket, self._known)):
            return constant
        if is_sampled_attribute(socket):
            return self._sampled_attribute(groups, socket)
        if self._is_in_volume and socket.identifier == "Generated" and not node.from_instancer:
            return self._texture_space()
        if node.type == "TEX_IES" and not profile_text(node):
            self._warn(node, "has no profile that can be read")
            product = self._add("math", {"math_type": "multiply", "value2": NO_PROFILE})
            self._connect(product, "value1", self._input(groups, node.inputs["Strength"]) or ONE)
            return Output("VALUE", product, "value")
        placed = self._place(groups, node)
        if not placed or not placed.spec:
            return None
        name = socket_name(placed.spec.outputs, socket.identifier)
        outlet = self._trees.outlets[socket] = Outlet(node, socket.type, name)
        return self._use(groups, outlet)

# SPDX-License-Identifier: GPL-3.0-or-later
"""What an export has learnt of node trees. A group is flattened anew wherever it is used, but it is
read from Blender only once."""

from typing import NamedTuple

import numpy as np
from bpy.types import (
    Node,
    NodeCustomGroup,
    NodeSocket,
    NodeTree,
    ShaderNodeCustomGroup,
    ShaderNodeGroup,
)

from .graph_values import Constant, socket_constant, socket_value
from .node_table import UNREAD_INPUTS, NodeSpec, socket_name
from .raycast import is_sampled_attribute
from .writer import Settings, attributes_text

GROUP_TYPES = (ShaderNodeGroup, ShaderNodeCustomGroup, NodeCustomGroup)
PLAIN_LAYOUT_NODES = ("FRAME", "REROUTE", "GROUP_INPUT", "GROUP_OUTPUT")
OUTPUT_NODES = ("OUTPUT_MATERIAL", "OUTPUT_LIGHT", "OUTPUT_WORLD")


# Each with the renderer's name for it, and whether it is implicit.
LinkedInputs = list[tuple[NodeSocket, str, bool]]


class Inlet(NamedTuple):
    """An input socket."""

    type: str
    origin: NodeSocket | None  # The output that feeds it, beyond any reroutes.
    default: Constant | None


class NodeInputs(NamedTuple):
    constants: Settings  # Of those that are not linked, by the renderer's names.
    linked: LinkedInputs


class Recipe(NamedTuple):
    """What all uses of a node share."""

    spec: NodeSpec
    name: str
    settings: Settings  # With its constants.
    written: str  # Most of those, as text.
    unwritten: Settings
    linked: LinkedInputs


class Outlet(NamedTuple):
    """An output socket that the renderer's node has too."""

    node: Node
    type: str
    name: str


class Role(NamedTuple):
    """What an input is to the renderer. It is the same in all nodes of a kind."""

    name: str
    type: str
    is_implicit: bool  # Left alone, it takes the normal, a texture coordinate or the like.


def _role(socket: NodeSocket, spec: NodeSpec) -> Role | None:
    """None if it is not read, or is read apart from the others."""
    identifier, kind = socket.identifier, socket.type
    is_volume = identifier == "Volume" and socket.node.type == "OUTPUT_MATERIAL"
    if identifier in UNREAD_INPUTS or is_volume or is_sampled_attribute(socket):
        return None
    is_implicit = socket.hide_value and (kind == "VECTOR" or socket.name == "Random")
    return Role(socket_name(spec.inputs, identifier), kind, is_implicit)


def is_group(node: Node) -> bool:
    return isinstance(node, GROUP_TYPES)


class TreeCache:
    """The trees must outlive it, and not change."""

    def __init__(self) -> None:
        self.recipes: dict[Node, Recipe] = {}
        self.outlets: dict[NodeSocket, Outlet] = {}
        self._roles: dict[tuple[str, str], dict[str, Role | None]] = {}
        self._origins: dict[NodeTree, dict[NodeSocket, NodeSocket]] = {}
        self._inlets: dict[NodeSocket, Inlet] = {}
        self._sockets: dict[Node, dict[str, NodeSocket]] = {}
        self._exits: dict[NodeTree, Node | None] = {}
        self._inlined_groups: dict[NodeTree, bool] = {}

    def _links(self, tree: NodeTree) -> dict[NodeSocket, NodeSocket]:
        if tree not in self._origins:
            self._origins[tree] = {
                link.to_socket: link.from_socket
                for link in tree.links
                if link.is_valid and not link.is_muted and link.from_socket.enabled
            }
        return self._origins[tree]

    def _origin(self, socket: NodeSocket) -> NodeSocket | None:
        return self._links(socket.id_data).get(socket)

    def inlet(self, socket: NodeSocket) -> Inlet:
        if not (inlet := self._inlets.get(socket)):
            origin = self._origin(socket)
            while origin and origin.node.type == "REROUTE":
                origin = self._origin(origin.node.inputs[0])
            default = socket_constant(socket, is_default=True)
            inlet = self._inlets[socket] = Inlet(socket.type, origin, default)
        return inlet

    def _inputs(self, node: Node, spec: NodeSpec) -> NodeInputs:
        inputs, links = NodeInputs({}, []), self._links(node.id_data)
        roles = self._roles.setdefault((node.bl_idname, spec.name), {})
        for socket in node.inputs:
            if not socket.enabled:
                continue
            if (identifier := socket.identifier) not in roles:
                roles[identifier] = _role(socket, spec)
            if not (role := roles[identifier]):
                continue
            if socket in links and self.inlet(socket).origin:
                inputs.linked.append((socket, role.name, role.is_implicit))
            elif not role.is_implicit and (value := socket_value(socket, role.type)) is not None:
                inputs.constants[role.name] = value
        return inputs

    def recipe(self, node: Node, spec: NodeSpec, settings: Settings) -> Recipe:
        constants, linked = self._inputs(node, spec)
        settings |= constants
        open_names = {name for _, name, _ in linked}  # A link may turn out to bring a constant.
        own = {n: v for n, v in settings.items() if n in open_names or type(v) is np.ndarray}
        fixed = {n: v for n, v in settings.items() if n not in own} if own else settings
        return Recipe(spec, node.name, settings, attributes_text(fixed, str), own, linked)

    def matching_input(self, node: Node, socket: NodeSocket) -> NodeSocket | None:
        if node not in self._sockets:
            self._sockets[node] = {other.identifier: other for other in node.inputs}
        return self._sockets[node].get(socket.identifier)

    def exit(self, group: NodeTree) -> Node | None:
        """Its active Group Output node."""
        if group not in self._exits:
            exits = (n for n in group.nodes if n.type == "GROUP_OUTPUT" and n.is_active_output)
            self._exits[group] = next(exits, None)
        return self._exits[group]

    def needs_inlining(self, tree: NodeTree, is_inner: bool = False) -> bool:
        """Whether it has repeat zones, bundles, closures or menus, or a group holds an Output node.
        Blender unfolds all of these for us."""
        for node in tree.nodes:
            if is_group(node) and (inner := node.node_tree):
                if inner not in self._inlined_groups:
                    self._inlined_groups[inner] = False  # In case it holds itself.
                    self._inlined_groups[inner] = self.needs_inlining(inner, is_inner=True)
                if self._inlined_groups[inner]:
                    return True
            elif (
                not node.bl_idname.startswith("ShaderNode") and node.type not in PLAIN_LAYOUT_NODES
            ) or (is_inner and node.type in OUTPUT_NODES):
                return True
        return False

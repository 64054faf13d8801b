# SPDX-License-Identifier: GPL-3.0-or-later
"""What an export has learnt of node trees. A group is flattened anew wherever it is used, but it is
read from Blender only once."""

from typing import NamedTuple

from bpy.types import (
    Node,
    NodeCustomGroup,
    NodeSocket,
    NodeTree,
    ShaderNodeCustomGroup,
    ShaderNodeGroup,
)

from .graph_values import Constant, socket_constant
from .writer import Settings

GROUP_TYPES = (ShaderNodeGroup, ShaderNodeCustomGroup, NodeCustomGroup)
PLAIN_LAYOUT_NODES = ("FRAME", "REROUTE", "GROUP_INPUT", "GROUP_OUTPUT")
OUTPUT_NODES = ("OUTPUT_MATERIAL", "OUTPUT_LIGHT", "OUTPUT_WORLD")


class Inlet(NamedTuple):
    """An input socket."""

    type: str
    origin: NodeSocket | None  # The output that feeds it, beyond any reroutes.
    default: Constant | None


class NodeInputs(NamedTuple):
    constants: Settings  # Of those that are not linked, by the renderer's names.
    linked: list[tuple[NodeSocket, str, bool]]  # With that name, and whether it is implicit.


def is_group(node: Node) -> bool:
    return isinstance(node, GROUP_TYPES)


class TreeCache:
    """The trees must outlive it, and not change."""

    def __init__(self) -> None:
        self.settings: dict[Node, Settings] = {}
        self.inputs: dict[tuple[Node, str], NodeInputs] = {}  # Also by the renderer's kind of node.
        self._origins: dict[NodeTree, dict[NodeSocket, NodeSocket]] = {}
        self._inlets: dict[NodeSocket, Inlet] = {}
        self._sockets: dict[Node, dict[str, NodeSocket]] = {}
        self._exits: dict[NodeTree, Node | None] = {}
        self._inlined_groups: dict[NodeTree, bool] = {}

    def _origin(self, socket: NodeSocket) -> NodeSocket | None:
        tree = socket.id_data
        if tree not in self._origins:
            self._origins[tree] = {
                link.to_socket: link.from_socket
                for link in tree.links
                if link.is_valid and not link.is_muted and link.from_socket.enabled
            }
        return self._origins[tree].get(socket)

    def inlet(self, socket: NodeSocket) -> Inlet:
        if not (inlet := self._inlets.get(socket)):
            origin = self._origin(socket)
            while origin and origin.node.type == "REROUTE":
                origin = self._origin(origin.node.inputs[0])
            default = socket_constant(socket, is_default=True)
            inlet = self._inlets[socket] = Inlet(socket.type, origin, default)
        return inlet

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

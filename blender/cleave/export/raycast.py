# SPDX-License-Identifier: GPL-3.0-or-later
"""The attributes that Raycast nodes sample. Each becomes a node of its own in the renderer."""

from collections.abc import Iterator

from bpy.types import Depsgraph, Material, Node, NodeSocket, ShaderNodeTree

from .attributes import safe_name
from .node_table import NodeSpec

SAMPLER = NodeSpec("raycast_attribute")
OUTPUTS = {"RGBA": "color", "VECTOR": "vector", "VALUE": "fac"}


def is_sampled_attribute(socket: NodeSocket) -> bool:
    """Whether it is one of the sockets that a user can add to a Raycast node."""
    is_added = socket.identifier.startswith(("Value_", "Attribute_"))
    return bool(is_added and socket.node.type == "MATERIAL_RAYCAST")


def name_input(output: NodeSocket) -> NodeSocket:
    """The socket that names the output's attribute."""
    identifier = "Value_" + output.identifier.split("_")[1]
    return next(socket for socket in output.node.inputs if socket.identifier == identifier)


def sampler_output(output: NodeSocket) -> str:
    return "alpha" if output.identifier.endswith("_Alpha") else OUTPUTS[output.type]


def shader_nodes(depsgraph: Depsgraph) -> Iterator[Node]:
    """Those of all materials and groups."""
    for owner in depsgraph.ids:
        tree = owner.node_tree if isinstance(owner, Material) else owner
        if isinstance(tree, ShaderNodeTree):
            yield from tree.nodes


def sampled_attributes(depsgraph: Depsgraph) -> frozenset[str]:
    """Any object may be hit, so all need these."""
    return frozenset(
        safe_name(socket.default_value)
        for node in shader_nodes(depsgraph)
        if node.type == "MATERIAL_RAYCAST"
        for socket in node.inputs
        if socket.type == "STRING" and socket.default_value
    )

# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the shaders of materials, lights and the world, each written once."""

from dataclasses import dataclass

import bpy
from bpy.types import ID, Depsgraph, NodeTree

from .attributes import DISPLACED
from .camera import render_spans
from .compatibility import has_property
from .graph import GraphExporter, is_group
from .images import ImageExporter
from .writer import Element, Settings, Writer, id_number

DISPLACEMENT = {"BUMP": "bump", "DISPLACEMENT": "true", "BOTH": "both"}
PLAIN_LAYOUT_NODES = ("FRAME", "REROUTE", "GROUP_INPUT", "GROUP_OUTPUT")


@dataclass
class Shader:
    id: str
    attributes: frozenset[str] = frozenset()  # Those that it reads.


def _needs_inlining(tree: NodeTree, seen: set[NodeTree]) -> bool:
    """Whether it has repeat zones, bundles, closures or menus, which Blender unfolds for us."""
    seen.add(tree)
    for node in tree.nodes:
        if is_group(node) and (inner := node.node_tree):
            if inner not in seen and _needs_inlining(inner, seen):
                return True
        elif not node.bl_idname.startswith("ShaderNode") and node.type not in PLAIN_LAYOUT_NODES:
            return True
    return False


def uses_nodes(owner: ID) -> bool:
    return bool(owner.node_tree) and (bpy.app.version >= (5, 1) or owner.use_nodes)


def _single_node(tag: str, output: str, settings: Settings) -> list[Element]:
    link = Element("connect", {"from": f"n {output}", "to": "output surface"})
    return [Element(tag, {"id": "n"} | settings), link]


class ShaderExporter:
    PLAIN_LIGHT = Shader("default_light")

    def __init__(self, depsgraph: Depsgraph, writer: Writer) -> None:
        self._writer = writer
        self._images = ImageExporter(writer)
        self._border = None
        if depsgraph.mode == "RENDER" and depsgraph.scene_eval.render.use_border:
            across, up = render_spans(depsgraph.scene_eval)
            self._border = across.part_of(0, 1) + up.part_of(0, 1)
        self._override = depsgraph.view_layer_eval.material_override

    def _graph(self, owner: ID) -> tuple[list[Element], set[str]]:
        tree = owner.node_tree
        if has_property(owner, "inline_shader_nodes") and _needs_inlining(tree, set()):
            inlined = owner.inline_shader_nodes()  # It owns the tree, so it must stay alive.
            tree = inlined.node_tree
        title = f'{owner.id_type.title()} "{owner.name}"'
        graph = GraphExporter(tree, title, self._writer, self._images, self._border)
        return graph.elements(), graph.attributes()

    def _write(self, owner: ID, settings: Settings, plain: list[Element]) -> Shader:
        nodes, attributes = self._graph(owner) if uses_nodes(owner) else (plain, set())
        if settings.get("displacement_method", "bump") != "bump":
            attributes.add(DISPLACED)
        shader = Shader(f"s{self._writer.number(id_number(owner))}", frozenset(attributes))
        self._writer.write(
            Element("shader", {"id": shader.id, "name": owner.name} | settings, nodes)
        )
        return shader

    def material(self, material: ID | None) -> Shader:
        material = self._override or material
        if not material:
            return Shader("default_surface")
        return self._writer.cached(id_number(material), material, lambda: self._material(material))

    def _material(self, material: ID) -> Shader:
        settings = {
            "pass_id": material.pass_index,
            "displacement_method": DISPLACEMENT[material.displacement_method],
            "use_transparent_shadow": material.use_transparent_shadow,
            "emission_sampling_method": material.cycles.emission_sampling,
            "use_bump_map_correction": material.cycles.use_bump_map_correction,
            "volume_step_rate": material.cycles.volume_step_rate,
        }
        plain = _single_node("diffuse_bsdf", "bsdf", {"color": material.diffuse_color[:3]})
        return self._write(material, settings, plain)

    def light(self, light: ID) -> Shader:
        if not uses_nodes(light):
            return self.PLAIN_LIGHT
        return self._writer.cached(id_number(light), light, lambda: self._write(light, {}, []))

    def world_nodes(self, world: ID) -> list[Element]:
        if uses_nodes(world):
            return self._graph(world)[0]
        return _single_node("background", "background", {"color": world.color})

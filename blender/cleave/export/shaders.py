# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the shaders of materials, lights and the world, each written once."""

from dataclasses import dataclass

import bpy
from bpy.types import ID, Depsgraph

from .attributes import DISPLACED, OBJECT_COLOR, OBJECT_INDEX
from .camera import render_spans
from .compatibility import has_property
from .graph import GraphContext, GraphExporter
from .images import ImageExporter
from .object_attributes import Values, own_values
from .tree_cache import TreeCache
from .writer import Element, Settings, Writer, id_number

DISPLACEMENT = {"BUMP": "bump", "DISPLACEMENT": "true", "BOTH": "both"}


@dataclass
class Shader:
    id: str
    attributes: frozenset[str] = frozenset()  # Those that it reads.


NO_MATERIAL = Shader("default_surface")  # For a volume, the renderer puts in its default.


def uses_nodes(owner: ID) -> bool:
    return bool(owner.node_tree) and (bpy.app.version >= (5, 1) or owner.use_nodes)


def _single_node(tag: str, output: str, settings: Settings) -> list[Element]:
    link = Element("connect", {"from": f"n {output}", "to": "output surface"})
    return [Element(tag, {"id": "n"} | settings), link]


class ShaderExporter:
    PLAIN_LIGHT = Shader("default_light")

    def __init__(self, depsgraph: Depsgraph, writer: Writer) -> None:
        self._depsgraph, self._writer = depsgraph, writer
        border = None
        if depsgraph.mode == "RENDER" and depsgraph.scene_eval.render.use_border:
            across, up = render_spans(depsgraph.scene_eval)
            border = across.part_of(0, 1) + up.part_of(0, 1)
        aovs = {aov.name: aov.type for aov in depsgraph.view_layer.aovs if aov.is_valid}
        images = ImageExporter(writer, depsgraph.scene_eval)
        self._context = GraphContext(writer, images, border, aovs, TreeCache())
        self._override = depsgraph.view_layer_eval.material_override

    def _graph(self, owner: ID, known: Values = ()) -> tuple[list[Element], set[str]]:
        tree, context = owner.node_tree, self._context
        if has_property(owner, "inline_shader_nodes") and context.trees.needs_inlining(tree):
            inlined = owner.inline_shader_nodes()  # It owns the tree, so it must stay alive.
            tree, context = inlined.node_tree, context._replace(trees=TreeCache())
        title = f'{owner.id_type.title()} "{owner.name}"'
        graph = GraphExporter(tree, title, context, dict(known))
        return graph.elements(), graph.attributes()

    def _write(
        self, owner: ID, settings: Settings, plain: list[Element], known: Values = ()
    ) -> Shader:
        nodes, attributes = self._graph(owner, known) if uses_nodes(owner) else (plain, set())
        if owner.id_type != "LIGHT":  # Other objects have these in the renderer.
            attributes -= {OBJECT_COLOR, OBJECT_INDEX}
        if settings.get("displacement_method", "bump") != "bump":
            attributes.add(DISPLACED)
        shader = Shader(f"s{self._writer.number((id_number(owner), known))}", frozenset(attributes))
        self._writer.write(
            Element("shader", {"id": shader.id, "name": owner.name} | settings, nodes)
        )
        return shader

    def material(self, material: ID | None) -> Shader:
        material = self._override or material
        if not material:
            return NO_MATERIAL
        return self._writer.cached(id_number(material), material, lambda: self._material(material))

    def _material(self, material: ID) -> Shader:
        settings = {
            "pass_id": material.pass_index,
            "displacement_method": DISPLACEMENT[material.displacement_method],
            "use_transparent_shadow": material.use_transparent_shadow,
            "emission_sampling_method": material.cycles.emission_sampling,
            "use_bump_map_correction": material.cycles.use_bump_map_correction,
            "volume_interpolation_method": material.cycles.volume_interpolation,
            "volume_step_rate": material.cycles.volume_step_rate,
        }
        plain = _single_node("diffuse_bsdf", "bsdf", {"color": material.diffuse_color[:3]})
        return self._write(material, settings, plain)

    def light(self, light: ID, known: Values = ()) -> Shader:
        """`known` holds what its nodes ask of one lamp."""
        if not uses_nodes(light):
            return self.PLAIN_LIGHT
        key = (id_number(light), known)
        return self._writer.cached(key, light, lambda: self._write(light, {}, [], known))

    def world_nodes(self, world: ID) -> list[Element]:
        if not uses_nodes(world):
            return _single_node("background", "background", {"color": world.color})
        nodes, attributes = self._graph(world)
        known = tuple(own_values(None, frozenset(attributes), self._depsgraph))
        return self._graph(world, known)[0] if known else nodes

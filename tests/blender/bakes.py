# SPDX-License-Identifier: GPL-3.0-or-later
"""Presses Bake in many ways with both engines, and keeps the maps in ENGINE.npz."""

from collections.abc import Callable, Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from studio import assign, material, node, paint, place, scene, shade, shape

SIDE = 16
LIGHT = {"DIRECT", "INDIRECT"}
FILTERED = [
    ("COMBINED", LIGHT | {"EMIT", "DIFFUSE", "GLOSSY", "TRANSMISSION"}),
    ("COMBINED", {"DIRECT", "GLOSSY", "DIFFUSE"}),
    ("COMBINED", {"INDIRECT", "DIFFUSE", "EMIT"}),
    ("DIFFUSE", {"DIRECT"}),
    ("DIFFUSE", {"INDIRECT", "COLOR"}),
    *((lobe, {"COLOR"}) for lobe in ("DIFFUSE", "GLOSSY", "TRANSMISSION")),
    *((lobe, LIGHT | {"COLOR"}) for lobe in ("DIFFUSE", "GLOSSY", "TRANSMISSION")),
    ("GLOSSY", LIGHT),
]
PLAIN = ("AO", "SHADOW", "NORMAL", "UV", "ROUGHNESS", "EMIT", "ENVIRONMENT")


def _varied(tree: Any) -> Any:
    noise = node(tree, "TexNoise", Scale=3).outputs
    return node(
        tree,
        "BsdfPrincipled",
        noise["Color"],
        Roughness=node(tree, "Math", noise[0], 0.2),
        Metallic=0.2,
        Transmission_Weight=0.3,
        Normal=node(tree, "Bump", Height=noise[0], Distance=0.3),
        Emission_Color=node(tree, "TexCoord").outputs["UV"],
        Emission_Strength=0.2,
    )


@scene
def bakery() -> None:
    """A turned and stretched ball under a red slab; a letter; and a cube to take their picture."""
    bpy.context.scene.cycles.samples = 128
    bpy.context.scene.cycles.max_bounces = 3
    world = bpy.context.scene.world
    world.cycles.sampling_method = "NONE"
    shade(world, lambda t: node(t, "Background", node(t, "TexNoise", Scale=2).outputs["Color"]))
    ball = shape("uv_sphere", (0, 0, 1.3), material(_varied), True, segments=12, ring_count=8)
    assign(ball, name="Ball", rotation_euler=(0.3, 0.2, 1), scale=(1, 0.8, 1.1))
    shape("cube", (-1, 0, 3), paint((0.8, 0.1, 0.1))).scale = (0.7, 1, 0.1)
    assign(shape("cube", (0, 0, 1.3), paint((1, 1, 1)), size=1.6), name="Cage", hide_render=True)
    text = assign(bpy.data.curves.new("Letter", "FONT"), body="H", size=2, offset=0.1)
    text.materials.append(material(lambda t: node(t, "Emission", (0, 0, 1))))
    place("Letter", text, (-0.6, -0.6, 2.5), hide_render=True)


def _select(*names: str) -> Any:
    """The last is the active one."""
    for ob in bpy.data.objects:
        ob.select_set(ob.name in names)
    bpy.context.view_layer.objects.active = bpy.data.objects[names[-1]]
    return bpy.context.object


def _into_images(**settings: Any) -> Any:
    """Each material of the active object gets an image of its own."""
    images = []
    for surface in bpy.context.object.data.materials:
        images.append(bpy.data.images.new("Map", SIDE, SIDE, alpha=True, float_buffer=True))
        images[-1].colorspace_settings.name = "Non-Color"
        for other in surface.node_tree.nodes:
            other.select = False
        surface.node_tree.nodes.active = node(surface.node_tree, "TexImage", image=images[-1])
    assert bpy.ops.object.bake(margin=1, use_clear=True, **settings) == {"FINISHED"}
    return np.array([image.pixels[:] for image in images]).reshape(-1, SIDE, 4)


def _into_colors(domain: str, **settings: Any) -> Any:
    colors = bpy.context.object.data.color_attributes
    colors.active_color = colors.new("Baked", "FLOAT_COLOR", domain)
    assert bpy.ops.object.bake(target="VERTEX_COLORS", **settings) == {"FINISHED"}
    return np.array([[item.color[:] for item in colors.active_color.data]])


def _with(target: Any, name: str, value: Any, make: Callable[[], Any]) -> Any:
    earlier = getattr(target, name)
    earlier = earlier.copy() if isinstance(earlier, Vector) else earlier
    setattr(target, name, value)
    made = make()
    setattr(target, name, earlier)
    return made


def _maps() -> Iterator[tuple[str, Any]]:
    ball, current = _select("Ball"), bpy.context.scene
    for kind in PLAIN:
        yield kind, _into_images(type=kind)
    for kind, filters in FILTERED:
        yield f"{kind} {sorted(filters)}", _into_images(type=kind, pass_filter=filters)
    # Cycles sums a position over all samples.
    yield "POSITION", _with(current.cycles, "samples", 1, lambda: _into_images(type="POSITION"))
    yield "object space", _into_images(type="NORMAL", normal_space="OBJECT", normal_g="NEG_Y")
    yield "corners", _into_colors("CORNER", type="EMIT")
    yield "vertices", _into_colors("POINT", type="AO")

    def glossy() -> Any:
        return _into_images(type="GLOSSY", pass_filter=LIGHT | {"COLOR"})

    yield "without a camera", _with(current, "camera", None, glossy)
    yield "unseen", _with(ball, "visible_camera", False, glossy)
    yield "mirrored", _with(ball, "scale", (-1, 1, 1), lambda: _into_images(type="NORMAL"))
    slab = assign(bpy.data.objects["Cube"].cycles, use_distance_cull=True)
    assign(current.cycles, use_distance_cull=True, distance_cull_margin=1)
    yield (
        "culled DIRECT",
        _with(
            current.render,
            "use_simplify",
            True,
            lambda: _into_images(type="DIFFUSE", pass_filter={"DIRECT"}),
        ),
    )
    slab.use_distance_cull = False
    facing = material(lambda t: node(t, "Emission", node(t, "NewGeometry").outputs["Incoming"]))
    current.render.bake.view_from = "ACTIVE_CAMERA"
    slot = ball.material_slots[0]
    yield "from the camera", _with(slot, "material", facing, lambda: _into_images(type="EMIT"))
    current.render.bake.view_from = "ABOVE_SURFACE"
    veil = material(lambda t: node(t, "BsdfPrincipled", Alpha=node(t, "TexGradient").outputs[1]))
    ball.data.materials.append(veil)
    ball.data.polygons.foreach_set("material_index", [0, 1] * (len(ball.data.polygons) // 2))
    yield "two images", _into_images(type="COMBINED", pass_filter=FILTERED[0][1])
    ball.data.materials.pop()
    extras = [assign(bpy.data.objects[name], hide_render=False) for name in ("Letter", "Cage")]
    _select("Ball", "Letter", "Cage")
    for kind in ("NORMAL", "EMIT"):
        yield (
            f"selected {kind}",
            _into_images(type=kind, use_selected_to_active=True, cage_extrusion=1),
        )
    for ob in extras:
        ob.hide_render = True


def bake_all() -> None:
    for engine in ("CLEAVE", "CYCLES"):
        bpy.context.scene.render.engine = engine
        np.savez(engine, **dict(_maps()))

# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes for the tests that do more than compare two pictures."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from cleave.export.node_settings import node_settings
from cleave.export.node_table import NODE_SPECS
from scenes_light import catcher_over_world
from scenes_shading import principled
from studio import assign, balls, lamp, material, node, paint, scene, shade, shape


def _save_layers() -> None:
    settings = bpy.context.scene.render.image_settings
    if bpy.app.version >= (5, 0):
        assign(settings, media_type="MULTI_LAYER_IMAGE", use_exr_interleave=True)
    settings.file_format = "OPEN_EXR_MULTILAYER"


@scene
def troublesome() -> None:
    balls(*[material(lambda t: node(t, "BsdfDiffuse", node(t, "Squeeze", name="Odd one")))] * 2)
    script = bpy.data.texts.new("start.py")
    script.write("open('ran', 'w').close()")
    script.use_module = True


@scene
def missing_files() -> None:
    Path("junk.png").write_text("not a picture")
    junk, gone = (bpy.data.images.load(str(Path("junk.png").absolute())) for _ in range(2))
    gone.filepath = "//gone.png"
    for image, ball in zip((junk, gone), balls(paint((1, 1, 1)), paint((1, 1, 1))), strict=True):
        shade(ball.active_material, partial(node, kind="TexImage", image=image))
    profiled = lamp("POINT", (0, -2, 3), energy=1).data
    shade(profiled, lambda t: node(t, "Emission", Strength=node(t, "TexIES", mode="EXTERNAL")))


@scene
def with_renamed_properties() -> None:
    """Takes away a setting and a pass's switch, as a Blender that had renamed them would."""
    balls(paint((1, 1, 1)))
    for owner, name in (
        (bpy.context.scene.cycles, "blur_glossy"),
        (bpy.context.view_layer.cycles, "use_pass_volume_direct"),
    ):
        with suppress(AttributeError):  # Blender removes it, and then finds no Python attribute.
            delattr(type(owner), name)
        assert not hasattr(owner, name)


@scene
def with_every_node() -> None:
    """Reads the properties of every node that the add-on knows and this Blender has."""
    tree = paint((1, 1, 1)).node_tree
    images: Any = None  # No node here has an image.
    for key, spec in NODE_SPECS.items():
        name = "ShaderNode" + key.partition(":")[0]
        if spec.properties and hasattr(bpy.types, name):
            node_settings(tree.nodes.new(name), spec, images)


@scene
def without_camera() -> None:
    bpy.context.scene.camera = None


@scene
def view_layers() -> None:
    """The second layer treats each ball in another way, and the third has no meshes."""
    current = bpy.context.scene
    layers = [current.view_layers.new(name) for name in ("Front, and more", "Bare", "Off")]
    switches = ("holdout", "indirect_only", "exclude")
    for ball, switch in zip(balls(paint((1, 0, 0)), paint((0, 1, 0)), None), switches, strict=True):
        group = bpy.data.collections.new(switch)
        current.collection.children.link(group)
        current.collection.objects.unlink(ball)
        group.objects.link(ball)
        setattr(layers[0].layer_collection.children[switch], switch, True)
    layers[0].use_pass_normal, layers[0].use_sky = True, False
    layers[1].use_solid = layers[2].use = False
    _save_layers()


@scene
def denoised_layers() -> None:
    denoised()
    _save_layers()


@scene
def denoised() -> None:
    principled()
    assign(bpy.context.scene.cycles, samples=2, use_denoising=True)


@scene
def with_passes() -> None:
    marked = paint((0.8, 0.3, 0.1), Emission_Color=(0, 0, 1), Emission_Strength=0.2)
    node(marked.node_tree, "OutputAOV", node(marked.node_tree, "TexCoord"), aov_name="Place")
    balls(marked, paint((1, 1, 1), Transmission_Weight=1))[0].pass_index = 3
    layer = bpy.context.view_layer
    layer.aovs.add().name = "Place"
    bpy.data.objects["AREA"].lightgroup = layer.lightgroups.add(name="Key").name
    switches = "z mist normal position uv object_index emit environment ambient_occlusion "
    switches += "diffuse_color diffuse_direct glossy_direct transmission_indirect "
    for switch in (switches + "cryptomatte_object cryptomatte_material").split():
        setattr(layer, f"use_pass_{switch}", True)
    _save_layers()


@scene
def catcher_pass() -> None:
    """Light that bounces off a red ball, and from a lamp and a ball that are not in the footage."""
    catcher_over_world()
    balls(None, material(lambda t: node(t, "Emission", (0, 2, 0))), None)[1].location.y = -2.5
    lamp("POINT", (3, -2, 2), energy=150, color=(0, 0, 1)).is_shadow_catcher = False
    lamp("SUN", (3, 2, 2), energy=1, angle=0.5, color=(1, 0, 0)).is_shadow_catcher = False
    bpy.context.view_layer.cycles.use_pass_shadow_catcher = True
    bpy.context.view_layer.use_pass_environment = True
    bpy.context.view_layer.use_pass_diffuse_direct = True
    _save_layers()


@scene
def with_vectors() -> None:
    """One cube slides, and a shape key stretches the other."""
    sliding, stretching = (shape("cube", (x, 0, 1)) for x in (-1.5, 1.5))
    stretching.shape_key_add()
    key = stretching.shape_key_add()
    for point in key.data:
        point.co.z *= 2
    for frame in (0, 2):
        assign(sliding, location=(frame / 4 - 2, 0, 1)).keyframe_insert("location", frame=frame)
        assign(key, value=frame / 4).keyframe_insert("value", frame=frame)
    bpy.context.view_layer.use_pass_vector = True
    bpy.context.scene.cycles.samples = 4
    _save_layers()

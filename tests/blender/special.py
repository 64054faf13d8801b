# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes for the tests that do more than compare two pictures."""

import bpy
from scenes_shading import principled
from studio import assign, balls, material, node, paint, scene


@scene
def troublesome() -> None:
    balls(*[material(lambda t: node(t, "BsdfDiffuse", node(t, "Squeeze", name="Odd one")))] * 2)
    script = bpy.data.texts.new("start.py")
    script.write("open('ran', 'w').close()")
    script.use_module = True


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
    settings = bpy.context.scene.render.image_settings
    if bpy.app.version >= (5, 0):
        assign(settings, media_type="MULTI_LAYER_IMAGE", use_exr_interleave=True)
    settings.file_format = "OPEN_EXR_MULTILAYER"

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
from studio import (
    assign,
    balls,
    instanced,
    lamp,
    material,
    node,
    paint,
    place,
    require,
    scene,
    shade,
    shape,
)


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
def in_bands() -> None:
    """Its film is handed over in parts, and pictures come on the way as they do in a window."""
    denoised_layers()
    assign(bpy.context.scene.render, resolution_x=400, resolution_y=301)
    assign(bpy.context.scene.cycles, denoising_quality="FAST", denoising_prefilter="FAST")
    assign(bpy.context.view_layer, use_pass_position=True, use_pass_cryptomatte_object=True)
    assign(bpy.context.view_layer, use_pass_cryptomatte_material=True)
    job = __import__("cleave").final_render.Job
    job.current = job([], print, print, request_flags=["--pixels", "--tile-size=64"])


@scene
def noisy_in_bands() -> None:
    """With no denoiser to wait for, each band goes to Blender as it comes."""
    in_bands()
    bpy.context.scene.cycles.use_denoising = False
    bpy.context.view_layer.cycles.pass_debug_sample_count = True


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
def with_debug_passes() -> None:
    require(bpy.app.version >= (5, 0))
    fog = material(lambda t: node(t, "VolumePrincipled", Density=0.4), "Volume")
    for x in (-0.6, 0.6):
        shape("cube", (x, 3 * x, 1.1), fog)
    assign(bpy.context.view_layer.cycles, use_pass_volume_majorant=True, pass_render_time=True)
    bpy.context.scene.cycles.samples = 16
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


@scene
def with_blurred_vectors() -> None:
    with_vectors()
    bpy.context.scene.render.use_motion_blur = True


@scene
def with_aovs() -> None:
    """One AOV is named like a pass, and is written twice and from a group. The other is a value,
    on a faint surface, a holdout and a material that has nothing else. One ball is instanced."""
    layer = bpy.context.view_layer
    layer.aovs.add().name = "Depth"
    assign(layer.aovs.add(), name="Mask", type="VALUE")
    twice, faint, held = paint((1, 1, 1)), paint((1, 1, 1), Alpha=0.2), paint((1, 1, 1))
    inner, bare = (
        bpy.data.node_groups.new("Inner", "ShaderNodeTree"),
        bpy.data.materials.new("Bare"),
    )
    bare.node_tree.links.clear()
    for tree, color in ((twice.node_tree, (0.5, 0.1, 0)), (inner, (0, 0.1, 0.5))):
        node(tree, "OutputAOV", color, aov_name="Depth")
    node(twice.node_tree, "Group", node_tree=inner)
    for owner in (faint, held, bare):
        node(owner.node_tree, "OutputAOV", (1, 0, 0), 0.7, aov_name="Mask")
    first, _, third, _ = balls(twice, faint, held, bare)
    third.is_holdout = True
    instanced(first)
    assign(layer, use_pass_cryptomatte_asset=True, pass_cryptomatte_depth=2)
    bpy.context.scene.cycles.samples = 16
    _save_layers()


@scene
def with_light_groups() -> None:
    """A glowing volume, and a world behind a transparent film."""
    layer, world = bpy.context.view_layer, bpy.context.scene.world
    fire = shape(
        "cube", (0, 0, 1.1), material(lambda t: node(t, "Emission", (1, 0.3, 0)), "Volume")
    )
    fire.lightgroup, world.lightgroup = (
        layer.lightgroups.add(name=n).name for n in ("Fire", "Sky")
    )
    bpy.context.scene.render.film_transparent = layer.use_pass_environment = True
    bpy.data.objects["Floor"].scale *= 0.2
    bpy.context.scene.cycles.samples = 16
    _save_layers()


@scene
def damaged_files() -> None:
    """A PNG and a packed copy that are cut short, and a web page in place of a profile."""
    whole = assign(bpy.data.images.new("Whole", 64, 64), generated_type="COLOR_GRID")
    path = Path("short.png").absolute()
    whole.save(filepath=str(path))
    path.write_bytes(path.read_bytes()[:400])
    images = [bpy.data.images.load(str(path)) for _ in range(2)]
    images[1].pack()
    images[1].filepath_raw = "//elsewhere.png"
    balls(*(material(partial(node, kind="TexImage", image=image)) for image in images))
    Path("page.ies").write_text("<html>Not found</html>")
    page = {"mode": "EXTERNAL", "filepath": str(Path("page.ies").absolute())}
    profiled = lamp("POINT", (0, -2, 3), energy=1).data
    shade(profiled, lambda t: node(t, "Emission", Strength=node(t, "TexIES", **page)))


@scene
def shot() -> None:
    """Animated, graded and composited, with a second camera and a pass."""
    require(bpy.app.version >= (5, 0))
    current = bpy.context.scene
    cube = shape("cube", (0, 0, 1), paint((0.8, 0.2, 0.1)))
    for frame in (1, 3):
        assign(cube, location=(2 * frame - 4, 0, 1)).keyframe_insert("location", frame=frame)
    place("Above", bpy.data.cameras.new("Above"), (0, 0, 9))
    assign(current.render, resolution_x=48, resolution_y=32)
    assign(current.view_settings, view_transform="Filmic", exposure=1)
    tree = current.compositing_node_group = bpy.data.node_groups.new("Post", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    flipped = node(tree, "CompositorNodeFlip", node(tree, "CompositorNodeRLayers"))
    node(tree, "NodeGroupOutput", flipped)
    bpy.context.view_layer.use_pass_normal = True
    current.cycles.samples = 2


@scene
def with_differences() -> None:
    require(bpy.app.version >= (5, 2))
    troublesome()
    bpy.data.objects["Floor"].visible_raycast = False
    assign(bpy.context.scene.cycles, use_pixel_jitter=True, use_light_tree=False)


@scene
def with_freestyle() -> None:
    shape("cube", (0, 0, 1), material(lambda t: node(t, "Emission", (1, 1, 1))))
    assign(bpy.context.scene.render, use_freestyle=True, line_thickness=2)
    settings = bpy.context.view_layer.freestyle_settings
    lines = settings.linesets.active or settings.linesets.new("Lines")
    lines.linestyle = assign(bpy.data.linestyles.new("Red"), color=(1, 0, 0))
    bpy.context.scene.cycles.samples = 16

# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes that exercise lights, cameras and render settings."""

from typing import Any

import bpy
from studio import assign, balls, darken, lamp, node, paint, scene, shade, shape

IES = """IESNA:LM-63-2002
TILT=NONE
1 1000 1 5 1 1 2 0 0 0
1 1 50
0 15 30 60 90
0
900 100 700 50 0
"""


def _subject() -> None:
    balls(paint((0.8, 0.2, 0.1), Roughness=0.3), paint((0.8, 0.8, 0.8), Metallic=1))


@scene
def point_and_spot_lights() -> None:
    darken()
    _subject()
    lamp("POINT", (2, -2, 2), energy=150, shadow_soft_size=0.5, color=(1, 0.6, 0.3))
    lamp("POINT", (0, 2, 0.6), energy=50, shadow_soft_size=0.5, use_soft_falloff=False)
    spot = lamp(
        "SPOT", (-3, -2, 4), energy=800, spot_size=0.7, spot_blend=0.4, shadow_soft_size=0.1
    )
    spot.scale = (1, 0.5, 1)


@scene
def sun_and_area_lights() -> None:
    darken()
    _subject()
    lamp("SUN", (3, 1, 2), energy=1, angle=0.3, color=(0.4, 0.6, 1))
    area = lamp("AREA", (-2, 1, 2), energy=40, shape="ELLIPSE", size=1, size_y=0.5, spread=1.5)
    assign(area, scale=(2, 1, 1), visible_camera=True)
    lamp("AREA", (0, -3, 3), energy=50, shape="RECTANGLE", size=2, size_y=0.2, use_shadow=False)


@scene
def light_nodes() -> None:
    darken()
    _subject()
    bpy.context.scene.cycles.samples = 256
    profile = bpy.data.texts.new("profile.ies")
    profile.write(IES)
    shade(
        lamp("POINT", (0, -2, 3), energy=5, shadow_soft_size=0).data,
        lambda t: node(t, "Emission", (1, 0.8, 0.5), node(t, "TexIES", ies=profile)),
    )
    shade(
        lamp("SPOT", (3, -2, 4), energy=500, spot_size=1, shadow_soft_size=0).data,
        lambda t: node(t, "TexMagic", node(t, "TexCoord").outputs["Normal"]),
    )


@scene
def light_linking() -> None:
    lit, unlit, shadowless = balls(None, None, None)
    red = lamp("POINT", (2, -3, 3), energy=600, color=(1, 0.1, 0.1))
    red.light_linking.receiver_collection = bpy.data.collections.new("Lit")
    red.light_linking.receiver_collection.objects.link(lit)
    linking = bpy.data.objects["AREA"].light_linking
    for name, ob in (("receiver_collection", unlit), ("blocker_collection", shadowless)):
        collection = bpy.data.collections.new(name)
        collection.objects.link(ob)
        collection.collection_objects[0].light_linking.link_state = "EXCLUDE"
        setattr(linking, name, collection)


@scene
def fast_gi_and_exposure() -> None:
    _subject()
    assign(bpy.context.scene.cycles, use_fast_gi=True, ao_bounces_render=1, film_exposure=1.5)


@scene
def shifted_portrait() -> None:
    _subject()
    assign(bpy.context.scene.render, resolution_x=64, resolution_y=96, pixel_aspect_x=1.2)
    assign(bpy.context.scene.camera.data, shift_x=0.15, shift_y=-0.1, lens=30)


@scene
def border_and_sensor_fit() -> None:
    _subject()
    assign(bpy.context.scene.render, use_border=True, use_crop_to_border=True)
    assign(bpy.context.scene.render, border_min_x=0.25, border_max_y=0.78)
    assign(bpy.context.scene.camera.data, sensor_fit="VERTICAL", sensor_height=20)


@scene
def depth_of_field() -> None:
    _subject()
    dof = bpy.context.scene.camera.data.dof
    assign(dof, use_dof=True, aperture_fstop=0.05, aperture_blades=3, aperture_ratio=1.5)
    dof.focus_object = bpy.data.objects["AREA"]


@scene
def equirectangular() -> None:
    _subject()
    camera = assign(bpy.context.scene.camera, location=(0, -2, 1.5))
    assign(camera.data, type="PANO", panorama_type="EQUIRECTANGULAR", longitude_min=-2)


@scene
def fisheye() -> None:
    equirectangular()
    bpy.context.scene.camera.data.panorama_type = "FISHEYE_EQUISOLID"


@scene
def mirror_ball() -> None:
    equirectangular()
    bpy.context.scene.camera.data.panorama_type = "MIRRORBALL"


@scene
def shadow_caustics() -> None:
    """Of a lamp and a sun, through smooth and rough glass. A flat-shaded ball casts none."""
    darken()
    glasses = (
        paint((1, 0.8, 0.6), Transmission_Weight=1, IOR=1.2, Roughness=r) for r in (0, 0.3, 0)
    )
    casters = balls(*glasses)
    for ball in casters:
        ball.location.z += 0.6
        ball.visible_camera = False
        ball.cycles.is_caustics_caster = True
    casters[2].data.shade_flat()
    bpy.data.objects["Floor"].cycles.is_caustics_receiver = True
    for light in (lamp("POINT", (0, 2, 6), energy=500), lamp("SUN", (1, 1, 2), energy=1)):
        light.data.cycles.is_caustics_light = True


@scene
def caustics_of_the_sky() -> None:
    """Under water, where the sky, a sun and a lamp each brighten the others' caustics."""
    darken()
    lamp("POINT", (-3, 2, 3), energy=60)
    current = bpy.context.scene
    assign(current.render, resolution_x=32, resolution_y=24)
    assign(current.cycles, samples=192, max_bounces=2, sample_clamp_indirect=0, blur_glossy=0)
    current.camera.rotation_euler.x = 0.9
    water = shape(
        "plane", (0, 0, 4), paint((1, 1, 1), Transmission_Weight=1, Roughness=0), True, size=60
    )
    water.cycles.is_caustics_caster = True
    bpy.data.objects["Floor"].cycles.is_caustics_receiver = True

    def sky(tree: Any) -> Any:
        return node(tree, "Background", node(tree, "TexNoise", Scale=1).outputs["Color"], 0.5)

    shade(current.world, sky).cycles.is_caustics_light = True
    lamp("SUN", (1, 1, 2), energy=0.5).data.cycles.is_caustics_light = True


@scene
def catcher_over_world() -> None:
    _subject()
    bpy.data.objects["Floor"].is_shadow_catcher = True
    shade(bpy.context.scene.world, lambda t: node(t, "Background", node(t, "TexChecker"), 0.5))


@scene
def catcher_on_clear_film() -> None:
    """Through glass too, and beside a second catcher whose shadow is already in the footage."""
    glass = paint((1, 1, 1), Transmission_Weight=1, Roughness=0)
    balls(paint((0.8, 0.2, 0.1)), None, glass)[1].is_shadow_catcher = True
    bpy.data.objects["Floor"].is_shadow_catcher = True
    bpy.context.scene.render.film_transparent = True
    assign(bpy.context.scene.cycles, film_transparent_glass=True, caustics_refractive=False)

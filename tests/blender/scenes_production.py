# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes with what real files collect: libraries, other colour spaces, leftovers and odd names."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from cleave.export.colors import to_working_space
from scenes_objects import animate, colored_by
from scenes_shading import ASSETS
from studio import (
    assign,
    balls,
    geometry_nodes,
    lamp,
    material,
    node,
    paint,
    place,
    require,
    scene,
    shade,
    shape,
    swatches,
)

ODD_NAME = "@a b,'c' \"<UDIM>\" & $(touch ran) [0:4] é"


def _shows(image: Any, tree: Any) -> Any:
    place = node(tree, "Mapping", node(tree, "TexCoord").outputs["UV"], Scale=(2, 1, 1))
    return node(tree, "TexImage", place, image=image)


def _load(path: Path, space: str, **properties: Any) -> Any:
    image = assign(bpy.data.images.load(str(path)), **properties)
    image.colorspace_settings.name = space
    return image


def _numbered_copies() -> Path:
    for number, name in ((1001, "chart.png"), (1002, "normal.png")):
        Path(f"picture.{number}.png").write_bytes((ASSETS / name).read_bytes())
    return Path("picture.1001.png").absolute()


def _frame_of_sequence(space: str, tree: Any) -> Any:
    shown = _shows(_load(_numbered_copies(), space, source="SEQUENCE"), tree)
    assign(shown.image_user, frame_duration=2, frame_offset=1001)
    return shown


def _unsaved_tiles() -> Any:
    image = bpy.data.images.new("Tiles", 8, 8, tiled=True)
    image.generated_color = (0.2, 0.6, 0.1, 1)
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.tile_add(number=1002, color=(0.6, 0.1, 0.3, 1), width=8, height=8)
    return image


@scene
def color_spaces() -> None:
    require(to_working_space(np.zeros(4, np.float32), "sRGB"))
    chart = ASSETS / "chart.png"
    images = [_load(chart, space) for space in ("Display P3", "ACEScg", "Filmic sRGB", "sRGB")]
    images.append(_load(ASSETS / "alpha.png", "Rec.1886"))
    images.append(_load(chart, "Linear Rec.2020"))
    images[-1].pack()
    for is_packed in (False, True):
        images.append(_load(_numbered_copies(), "Display P3", source="TILED"))
        if len(images[-1].tiles) < 2:
            images[-1].tiles.new(1002)
        if is_packed:
            images[-1].pack()
    swatches(
        *(partial(_shows, image) for image in images),
        *(partial(_frame_of_sequence, space) for space in ("sRGB", "ACEScg")),
        lambda t: node(t, "Blackbody", 2500),
        partial(_shows, _unsaved_tiles()),
    )


@scene
def working_space() -> None:
    require(bpy.app.version >= (5, 0))
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    color_spaces()


@scene
def spectra_and_alpha_in_a_wide_space() -> None:
    require(bpy.app.version >= (5, 0))
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    faint = [
        _load(ASSETS / "alpha.png", "sRGB", alpha_mode=m) for m in ("STRAIGHT", "CHANNEL_PACKED")
    ]
    swatches(
        *(partial(_shows, image) for image in faint),
        partial(_shows, _load(ASSETS / "alpha.png", "Gamma 1.8 Encoded Rec.709")),
        lambda t: node(t, "Blackbody", 1000),
        lambda t: node(t, "Wavelength", 500),
        lambda t: node(t, "RGBToBW", node(t, "TexChecker", None, (1, 0, 0), (0, 0, 1))),
    )


def _tinted() -> Any:
    def build(tree: Any) -> Any:
        tint = node(tree, "Attribute", attribute_type="INSTANCER", attribute_name="tint")
        return node(tree, "BsdfDiffuse", tint)

    return material(build)


def _scatter(tree: Any, points: Any, model: Any, seed: int | None) -> Any:
    placed = node(tree, "GeometryNodeInstanceOnPoints", points, Instance=model)
    if seed is None:
        return placed
    tint = node(tree, "FunctionNodeRandomValue", data_type="FLOAT_VECTOR", Seed=seed)
    kind = {"data_type": "FLOAT_VECTOR", "domain": "INSTANCE"}
    return node(tree, "GeometryNodeStoreNamedAttribute", placed, Name="tint", Value=tint, **kind)


@scene
def instance_attributes() -> None:
    require(bpy.app.version >= (4, 5))
    surface = _tinted()

    def cube(tree: Any) -> Any:
        plain = node(tree, "GeometryNodeMeshCube", (0.4, 0.4, 0.4))
        return node(tree, "GeometryNodeSetMaterial", plain, Material=surface)

    def column(tree: Any, seed: int | None) -> Any:
        line = node(tree, "GeometryNodeMeshLine", 3, Offset=(0, 0, 0.5))
        return node(tree, "GeometryNodeJoinGeometry", _scatter(tree, line, cube(tree), seed))

    def nested(tree: Any, points: Any) -> Any:
        inner = column(tree, 1)
        tree.links.new(
            node(tree, "GeometryNodeTransform", cube(tree), Translation=(0, 0, 1.5)).outputs[0],
            inner.inputs[0],
        )
        return _scatter(tree, points, inner, 2)

    def with_repeated_ids(tree: Any, mesh: Any) -> Any:
        points = node(tree, "GeometryNodeDistributePointsOnFaces", mesh, Density=4)
        joined = node(tree, "GeometryNodeJoinGeometry", _scatter(tree, points, cube(tree), 3))
        lifted = node(tree, "GeometryNodeTransform", points, Translation=(0, 0, 1))
        tree.links.new(_scatter(tree, lifted, cube(tree), 4).outputs[0], joined.inputs[0])
        return joined

    geometry_nodes(shape("plane", (-2.2, 0, 0.3), size=0.7), nested)
    geometry_nodes(shape("plane", (-0.6, 0, 0.3), size=1), with_repeated_ids)
    group, member = bpy.data.collections.new("Group"), shape("plane", (0, 0, 0))
    geometry_nodes(member, lambda tree, _: column(tree, 5))
    bpy.context.scene.collection.objects.unlink(member)
    for ob in (bpy.data.objects.new("First", None), member):
        group.objects.link(ob)
    place("Copy", None, (0.8, 0, 0.3), instance_type="COLLECTION", instance_collection=group)

    def collections(tree: Any, points: Any) -> Any:
        return _scatter(tree, points, node(tree, "GeometryNodeCollectionInfo", group), None)

    geometry_nodes(shape("plane", (2.2, 0, 0.3), size=0.7), collections)


@scene
def adaptive_subdivision() -> None:
    def waves(tree: Any) -> Any:
        height = node(tree, "TexWave", node(tree, "TexCoord").outputs["Object"], Scale=0.8)
        return node(tree, "Displacement", height, 0.5, 0.4)

    rough = shade(paint((0.8, 0.4, 0.1)), waves, "Displacement")
    rough.displacement_method = "DISPLACEMENT"
    cube, ground = (
        shape("cube", (-1.7, 0, 1.2), size=2.6),
        shape("plane", (1.4, 0, 0.6), rough, size=3),
    )
    for ob, kind in ((cube, "CATMULL_CLARK"), (ground, "SIMPLE")):
        modifier = assign(ob.modifiers.new("Smooth", "SUBSURF"), subdivision_type=kind)
        if bpy.app.version >= (5, 0):
            assign(modifier, use_adaptive_subdivision=True, render_levels=1)
        else:
            bpy.context.scene.cycles.feature_set = "EXPERIMENTAL"
            ob.cycles.use_adaptive_subdivision, modifier.render_levels = True, 4


@scene
def creases_and_open_borders() -> None:
    """Render levels of 0 would show the cages."""
    require(bpy.app.version >= (5, 0))

    def checks(tree: Any) -> Any:
        squares = node(tree, "TexChecker", node(tree, "TexCoord").outputs["UV"], Scale=6)
        return node(tree, "BsdfDiffuse", squares.outputs["Color"])

    cube = shape("cube", (-2.2, 0, 1.2), size=2.2, smooth=True)
    creases = cube.data.attributes.new("crease_edge", "FLOAT", "EDGE")
    creases.data.foreach_set("value", [0.4] * 6 + [1, 1, 0, 0, 0, 0])
    cube.data.attributes.new("crease_vert", "FLOAT", "POINT").data[7].value = 0.7
    sheet = shape("plane", (0, 0, 1), material(checks), size=2.4, rotation=(1, 0, 0))
    bent = shape("cube", (2.2, 0, 1.2), material(checks), size=2)
    bent.shape_key_add()
    key = bent.shape_key_add()
    key.data[5].co.z += 3
    for frame in (0, 2):
        key.value = frame / 2
        key.keyframe_insert("value", frame=frame)
    assign(bpy.context.scene.render, use_motion_blur=True, motion_blur_shutter=1.5)
    for ob, rule in ((cube, "NONE"), (sheet, "SMOOTH_ALL"), (bent, "PRESERVE_CORNERS")):
        modifier = ob.modifiers.new("Smooth", "SUBSURF")
        assign(modifier, use_adaptive_subdivision=True, render_levels=0, uv_smooth=rule)


@scene
def culling() -> None:
    """Balls above the picture or far away, of which some lose their shadows."""
    current = bpy.context.scene
    current.render.use_simplify = True
    assign(current.cycles, use_camera_cull=True, use_distance_cull=True, distance_cull_margin=9)
    lamp("SUN", (0, 0.01, 9), energy=3)
    for at, by_camera, by_distance in (
        ((-2, 0, 7), True, False),
        ((0, -2, 5), True, True),  # It is near, and so stays.
        ((2, 1, 7), True, True),
        ((-1.5, 3, 1), False, True),
        ((1.5, 3, 1), True, False),
    ):
        ball = shape("ico_sphere", at, paint((0.8, 0.2, 0.1)), radius=0.8)
        assign(ball.cycles, use_camera_cull=by_camera, use_distance_cull=by_distance)
    grid = shape("grid", (0, 0, 0.3), x_subdivisions=4, y_subdivisions=4, size=6)
    assign(grid, instance_type="VERTS", show_instancer_for_render=False)
    stone = assign(shape("cube", (0, 0, 0), paint((0.1, 0.2, 0.8)), size=0.5), parent=grid)
    stone.cycles.use_distance_cull = True


@scene
def velocities_and_moving_lights() -> None:
    (ball,) = balls(paint((0.8, 0.1, 0.1)))
    speeds = [(60 * vertex.co.z, 0, 0) for vertex in ball.data.vertices]
    velocity = ball.data.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
    velocity.data.foreach_set("vector", np.ravel(speeds))
    animate(lamp("POINT", (0, 0, 0), energy=150), "location", (-4, -3, 1), (4, -3, 1))


@scene
def particles_being_born() -> None:
    bead = shape("ico_sphere", (0, 0, -5), colored_by("ParticleInfo", "Age"))
    emitter = shape("plane", (0, 0, 1.5), size=3)
    settings = emitter.modifiers.new("Beads", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, count=30, frame_start=1, frame_end=6, object_align_factor=(8, 0, 0))
    assign(settings, render_type="OBJECT", instance_object=bead, particle_size=0.2)
    for frame in range(1, 6):
        bpy.context.scene.frame_set(frame)
    bpy.context.scene.render.use_motion_blur = True


@scene
def linked_library() -> None:
    """A collection, a node group and a relative picture from another folder, and a set scene."""
    folder = Path("library").absolute()
    folder.mkdir()
    (folder / "chart.png").write_bytes((ASSETS / "chart.png").read_bytes())
    image = bpy.data.images.load(str(folder / "chart.png"))
    ob = shape(
        "cube", (0, 0, 0.7), material(lambda t: node(t, "BsdfDiffuse", _shows(image, t))), size=1.4
    )
    group = bpy.data.collections.new("Group")
    group.objects.link(ob)
    bpy.data.libraries.write(str(folder / "assets.blend"), {group}, path_remap="RELATIVE_ALL")
    assign(ob, location=(-2, 0, 0.7)).data.materials[0] = paint((0.1, 0.7, 0.1))
    with bpy.data.libraries.load(str(folder / "assets.blend"), link=True) as (_, linked):
        linked.collections = ["Group"]
    bpy.context.scene.collection.children.link(linked.collections[0])
    backdrop = bpy.context.scene.background_set = bpy.data.scenes.new("Set")
    copy = assign(bpy.data.objects.new("Copy", None), location=(2, 0, 0), scale=(-1, 1, 2))
    backdrop.collection.objects.link(
        assign(copy, instance_type="COLLECTION", instance_collection=linked.collections[0])
    )


@scene
def leftovers() -> None:
    """Things with nothing to draw, and no world."""
    bpy.context.scene.world = None
    place("No faces", bpy.data.meshes.new("Nothing"))
    shape("circle", (0, 0, 1), paint((1, 0, 0)))
    place("No hair", bpy.data.hair_curves.new("Nothing"))
    place("No text", bpy.data.curves.new("Nothing", "FONT"))
    place("Bones", bpy.data.armatures.new("Bones"))
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 0, 2))
    shape("cube", (0, 0, 1)).scale = (0, 0, 0)
    for kind in ("AREA", "SPOT", "POINT", "SUN"):
        lamp(kind, (1, -2, 3), energy=0)
    lamp("AREA", (3, -2, 3), energy=30).scale = (-1, 2, 1)
    no_output, no_group = paint((1, 0, 0)), material(lambda t: node(t, "BsdfDiffuse"))
    no_output.node_tree.nodes.clear()
    node(no_group.node_tree, "Group")
    unknown = material(
        lambda t: node(t, "BsdfDiffuse", node(t, "Attribute", attribute_name="gone"))
    )
    row = balls(no_output, no_group, unknown, None, paint((0.1, 0.8, 0.1)))
    row[3].data.materials.append(None)
    row[4].data.polygons.foreach_set("material_index", [7] * len(row[4].data.polygons))


@scene
def odd_names() -> None:
    path = Path(ODD_NAME.replace("<UDIM>", "") + ".png").absolute()
    path.write_bytes((ASSETS / "chart.png").read_bytes())
    named, packed = _load(path, "sRGB"), _load(path, "sRGB", name=ODD_NAME)
    packed.pack()
    names = (ODD_NAME, "UV", "x.tangent", "output")
    tiles = swatches(
        *(
            partial(lambda name, t: node(t, "Attribute", attribute_name=name, name=name), n)
            for n in names
        ),
        *(partial(_shows, image) for image in (named, packed)),
        lambda t: node(t, "Attribute", attribute_type="OBJECT", attribute_name=ODD_NAME),
        lambda t: node(t, "Attribute", attribute_name="on edges"),
        lambda t: node(t, "Attribute", attribute_name="Group"),
    )
    for tile, name in zip(tiles, (*names, "default_surface", "g1", "s1", "\\", "-f"), strict=True):
        tile.name = tile.data.name = tile.active_material.name = name
        tile[ODD_NAME] = (0.2, 0.4, 0.9)
    for tile, name in zip(tiles, names, strict=False):
        tile.data.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", (0, 1, 0.3, 1))
    tiles[8].vertex_groups.new(name="Group").add([0, 3], 0.7, "REPLACE")
    tiles[7].data.attributes.new("on edges", "FLOAT", "EDGE").data.foreach_set(
        "value", (0, 1, 0, 1)
    )


@scene
def coordinates_of_all_geometry() -> None:
    def shown(output: str) -> Any:
        return material(lambda t: node(t, "Emission", node(t, "TexCoord").outputs[output]))

    generated = shown("Generated")
    text = assign(bpy.data.curves.new("Text", "FONT"), body="H", offset=0.1, size=2)
    for x, surface in ((-2.8, generated), (-1.4, shown("UV"))):
        letter = place("Text", text.copy(), (x, 0, 1.6), rotation_euler=(1.57, 0, 0))
        letter.data.materials.append(surface)

    def as_points(tree: Any, mesh: Any) -> Any:
        points = node(tree, "GeometryNodeMeshToPoints", mesh, Radius=0.3)
        return node(tree, "GeometryNodeSetMaterial", points, Material=generated)

    def as_curves(tree: Any, mesh: Any) -> Any:
        curves = node(
            tree,
            "GeometryNodeSetCurveRadius",
            node(tree, "GeometryNodeMeshToCurve", mesh),
            Radius=0.15,
        )
        return node(tree, "GeometryNodeSetMaterial", curves, Material=generated)

    geometry_nodes(shape("cube", (-2, -1, 0.8), size=0.8), as_points)
    geometry_nodes(shape("cube", (0, -1, 0.8), size=1), as_curves)
    shape("cube", (1.5, -1, 0.5), generated, size=0.6).modifiers.new("Array", "ARRAY").count = 3
    bpy.ops.object.metaball_add(location=(1.5, 0, 2), radius=1.3)
    bpy.context.object.data.materials.append(generated)


@scene
def window_and_instancer_coordinates() -> None:
    def shown(output: str, **settings: Any) -> Any:
        return material(
            lambda t: node(t, "BsdfDiffuse", node(t, "TexCoord", **settings).outputs[output])
        )

    bpy.data.objects["Floor"].active_material = shown("Window")
    for x, kind, output in ((-1.2, "VERTS", "Generated"), (1.2, "FACES", "UV")):
        grid = shape("grid", (x, 0, 0.5), x_subdivisions=3, y_subdivisions=3)
        assign(grid, instance_type=kind, show_instancer_for_render=False)
        shape("cube", (0, 0, 0), shown(output, from_instancer=True), size=0.4).parent = grid
    render = assign(bpy.context.scene.render, resolution_x=192, use_border=True)
    assign(render, use_crop_to_border=True, border_min_x=0.25, border_max_x=0.75)

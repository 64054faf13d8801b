# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs in Blender, without a window: ... -- CHECK

Each check requires one of the export's shortcuts to give what the long way gives."""

import importlib
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "blender")]

from cleave.export import motion, object_geometry, particle_hair, tables  # noqa: E402
from studio import assign, instanced, material, node, require, reset, shape  # noqa: E402

import cleave  # noqa: E402


def render() -> tuple[Any, set[str]]:
    """The picture, and the names of the objects whose finished meshes were read."""
    bpy.context.scene.render.filepath = path = str(Path("picture.exr").absolute())
    names, real = set(), object_geometry.geometry_element

    def noted(ob: Any, *others: Any) -> Any:
        names.add(ob.name)
        return real(ob, *others)

    with patch.object(object_geometry, "geometry_element", noted):
        bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(path)
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4), names


def twins() -> None:
    """Copies of a mesh that Blender subdivides are read once."""
    require(bpy.app.version >= (4, 5))
    mapped = [material(lambda t: node(t, "Emission", node(t, "UVMap"))) for _ in range(2)]
    cubes = [shape("cube", (i - 3, 0, 1), mapped[i % 2], size=1) for i in range(7)]
    for cube in cubes:
        cube.modifiers.new("Smooth", "SUBSURF").use_limit_surface = False
    cubes[2].data.vertices[0].co.z -= 0.5
    cubes[3].modifiers[0].render_levels = 1
    cubes[4].data.uv_layers[0].uv[5].vector = (3, 3)
    cubes[5].data.attributes.new("crease_edge", "FLOAT", "EDGE").data[2].value = 1
    shared, read = render()
    assert {cube.name for cube in cubes} - read == {cubes[1].name, cubes[6].name}, read
    with patch.object(object_geometry.Twins, "element", lambda *arguments: arguments[-1]()):
        assert np.array_equal(shared, render()[0])


def _fill(ob: Any, name: str, kind: str, domain: str, values: Any = None) -> None:
    data = ob.data.attributes.new(name, kind, domain).data
    field, width = ("color", 4) if "COLOR" in kind else ("value", 1)
    count = len(data) * width
    noise = np.random.default_rng(1).random(count)
    data.foreach_set(field, noise.tolist() if values is None else np.resize(values, count).tolist())


def _cages(surface: Any) -> list[Any]:
    """Makes twelve that the renderer subdivides, and gives those that it must leave to Blender."""
    made: list[Any] = []

    def cage(kind: str, smooth: bool = True, **settings: Any) -> Any:
        at = (len(made) % 5 * 2.6 - 5.2, 3.9 - len(made) // 5 * 2.6, 0)
        ob = shape(kind, at, surface, smooth, rotation=(-0.7, 0.3, 0.2))
        assign(ob.modifiers.new("Smooth", "SUBSURF"), **settings)
        _fill(ob, "tint", "FLOAT_COLOR", ("POINT", "CORNER", "FACE")[len(made) % 3])
        made.append(ob)
        return ob

    cage("monkey")
    cage("monkey", False, render_levels=1, uv_smooth="SMOOTH_ALL")
    cage("uv_sphere", render_levels=1, uv_smooth="PRESERVE_CORNERS")
    cage("cone", uv_smooth="NONE")
    cage("cube", render_levels=5)
    cage("plane", boundary_smooth="PRESERVE_CORNERS").scale = (1, 0.5, 2)
    instanced(cage("plane", render_levels=3))
    _fill(cage("cube"), "crease_edge", "FLOAT", "EDGE", [0, 1, 0.4, 0.2, 1])
    _fill(cage("cube", render_levels=3), "crease_edge", "FLOAT", "EDGE", [0, 0.7, 0.9, 0.5, 0])
    _fill(cage("cube"), "crease_vert", "FLOAT", "POINT", [0, 1, 0.3])
    twisted = cage("cylinder", render_levels=1)
    twist = twisted.modifiers.new("Twist", "SIMPLE_DEFORM")
    twisted.modifiers.move(1, 0)
    for frame in (0, 2):
        assign(twist, angle=frame).keyframe_insert("angle", frame=frame)
    finned, wired = cage("cube"), cage("cube")
    for ob in (finned, wired):
        mesh = importlib.import_module("bmesh").new()  # It is there only after bpy.
        mesh.from_mesh(ob.data)
        ends = [*next(iter(mesh.edges)).verts, mesh.verts.new((-1.5, -1.5, 0))]
        mesh.faces.new(ends) if ob == finned else mesh.edges.new(ends[1:])
        mesh.to_mesh(ob.data)
        ob.data.shade_smooth()
    _fill(cage("cube", render_levels=1), "crease_edge", "FLOAT", "EDGE", [0.7])
    cage("cube").data.edges[0].use_edge_sharp = True
    _fill(cage("plane"), "crease_vert", "FLOAT", "POINT", [0.4])
    cage("cube", quality=1)
    cage("cube", show_render=False)
    pointy = material(lambda t: node(t, "Emission", node(t, "NewGeometry").outputs["Pointiness"]))
    cage("cube").active_material = pointy
    return made[12:]


def subdivision() -> None:
    """The renderer's mesh has the places, normals, triangles and attributes of Blender's."""
    require(bpy.app.version >= (4, 5))
    scene, surface = bpy.context.scene, material(lambda tree: node(tree, "Emission"))
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    assign(scene.camera, location=(0, 0, 9), rotation_euler=(0, 0, 0))
    assign(scene.camera.data, type="ORTHO", ortho_scale=13)
    assign(scene.render, resolution_x=300, resolution_y=240)
    surface.cycles.emission_sampling = "NONE"
    blenders = _cages(surface)
    tree = surface.node_tree
    color = next(each for each in tree.nodes if each.type == "EMISSION").inputs["Color"]
    geometry, coordinates = node(tree, "NewGeometry").outputs, node(tree, "TexCoord").outputs

    def compare(title: str, output: Any, limit: float = 0.005, cells: int = 20) -> None:
        tree.links.new(output, color)
        quick, read = render()
        assert read == {ob.name for ob in blenders}, (title, read)
        with (
            patch.object(object_geometry, "uniform_cage", lambda *_: nullcontext()),
            patch.object(motion, "uniform_cage", lambda *_: nullcontext()),
        ):
            differs = np.abs(quick - render()[0]).max(axis=2) > limit
        counts = differs.reshape(4, 60, 5, 60).sum(axis=(1, 3))[::-1].ravel()
        # Blender's patches are not quite the limit at creased corners and beyond their quality.
        allowed = np.array([40 if cell in (4, 7, 8) else 12 for cell in range(20)])
        assert quick[..., :3].std() > 0.05 and (counts <= allowed)[:cells].all(), (title, counts)

    compare("position", geometry["Position"])
    compare("triangles", geometry["True Normal"], 0.03)
    compare("generated", coordinates["Generated"])
    compare("uv", coordinates["UV"])
    compare("tint", node(tree, "Attribute", attribute_name="tint").outputs["Color"])
    # On the others, Blender's rounding tears UV maps between polygons, and so their tangents.
    compare("normal map", node(tree, "NormalMap", Color=(0.9, 0.5, 0.7)).outputs[0], 0.05, 2)
    bpy.data.objects.remove(blenders.pop())  # With motion, one pointy mesh counts for all.
    assign(scene.render, use_motion_blur=True, use_simplify=True, simplify_subdivision_render=4)
    compare("moving normals", geometry["Normal"], 0.01)


def hair() -> None:
    """Strands that are copied in bulk are those that Blender gives point by point."""
    kinds: list[dict[str, Any]] = [
        {"count": 1100},
        {"child_type": "SIMPLE", "render_step": 2},
        {"child_type": "INTERPOLATED", "kink": "SPIRAL", "kink_amplitude": 0.1},
        {"child_type": "INTERPOLATED", "child_length": 0.3, "child_length_threshold": 0.5},
    ]
    for number, kind in enumerate(kinds):
        ob = shape("cube", (number * 3 - 5, 1, 2), rotation=(number, 0, 1))
        settings = ob.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
        assign(settings, **{"type": "HAIR", "count": 50, "rendered_child_count": 30} | kind)
    instanced(assign(ob, scale=(1, 2, 0.5))).location = (0, 0, 1)
    real, by_points, checked = object_geometry.hair_element, particle_hair.paths_by_points, []

    def compared(*arguments: Any) -> Any:
        with patch.object(particle_hair, "paths_by_points", wraps=by_points) as asked:
            quick = real(*arguments)
        with patch.object(particle_hair, "cached_paths", lambda *_: None):
            slow = real(*arguments)
        assert quick and slow
        strands = sum(len(call.args[2]) for call in asked.call_args_list)
        differences = [quick.attributes[name] - slow.attributes[name] for name in ("P", "radius")]
        checked.append(strands < 100 and max(np.abs(each).max() for each in differences) < 1e-5)
        return quick

    with patch.object(object_geometry, "hair_element", compared):
        render()
    assert checked == [True] * len(kinds), checked


def ramps_and_curves() -> None:
    """Tables that the add-on works out are those that Blender gives point by point."""
    tree, random = material(lambda t: node(t, "Emission")).node_tree, np.random.default_rng(1)
    for blend in (*tables.LOCAL_BLENDS, "CARDINAL"):
        for places in ([], [0.25, 0.5], [0.3, 0.3, 1.0], random.random(9).tolist()):
            ramp = assign(node(tree, "ValToRGB").color_ramp, interpolation=blend)
            for place in places:
                ramp.elements.new(place).color = random.random(4) * 3
            ramp.elements.remove(ramp.elements[0])
            assert np.allclose(tables.ramp_colors(ramp), tables.sampled_ramp(ramp), 0, 1e-5), blend
    for limit, point in ((1.0, 0.5), (0.8, 0.5), (1.0, 1.5)):
        mapping = assign(node(tree, "RGBCurve").mapping, clip_max_y=limit, use_clip=point < 1)
        mapping.curves[0].points.new(0.2, 0.7)
        mapping.curves[3].points.new(0.3, point)
        table = tables.curve_settings(mapping)["curves"]
        first = [mapping.evaluate(mapping.curves[3], place) for place in tables.PLACES]
        wanted = [[mapping.evaluate(curve, x) for curve in mapping.curves[:3]] for x in first]
        assert np.allclose(table, wanted, 0, 1e-5), (limit, point)


def main(check: str) -> None:
    cleave.register()
    reset()
    scene = bpy.context.scene
    assign(scene.render, engine="CLEAVE")
    assign(scene.render.image_settings, file_format="OPEN_EXR", color_mode="RGBA")
    assign(scene.cycles, samples=1)
    globals()[check]()
    cleave.unregister()
    print("The check has passed")


main(sys.argv[-1])

"""Write subsurface.json: the mean colour of a backlit slab in Cycles. It needs bpy.

tests/system/test_subsurface.py builds the same scene. The slab is 4 x 4 x 0.4, under a grey sky of
0.25, with a sun of 3 straight behind it.
"""

import json
from pathlib import Path

import bpy
from gonio import Setting, add_object, make_material, render_row, set_up_camera

# Method, colour, radius, anisotropy and roughness.
CASES = [
    ("burley", (0.9, 0.5, 0.1), (3.0, 1.0, 0.0), 0.0, 1.0),
    ("random_walk", (0.9, 0.5, 0.02), (0.3, 0.1, 0.2), 0.0, 0.1),
    ("random_walk", (0.95, 0.6, 0.3), (0.02, 0.05, 0.0), 0.7, 1.0),
    ("random_walk_skin", (0.8, 0.5, 0.4), (1.0, 0.3, 0.1), 0.8, 0.0),
    ("random_walk_legacy", (0.8, 0.5, 0.2), (2.0, 1.0, 0.5), 0.0, 0.5),
    ("random_walk_legacy", (0.8, 0.5, 0.2), (2.0, 1.0, 0.5), -0.5, 0.5),
]


def mean_color(settings: dict[str, Setting]) -> list[float]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    set_up_camera(5)
    scene.camera.data.ortho_scale = 2
    scene.cycles.samples, scene.cycles.sample_clamp_indirect = 65536, 0
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.25, 0.25, 0.25, 1)
    bpy.ops.mesh.primitive_cube_add(scale=(2, 2, 0.2))
    mesh = bpy.context.object.data
    mesh.materials.append(make_material(mesh, "ShaderNodeSubsurfaceScattering", settings))
    sun = add_object("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.angle = 3, 0
    sun.rotation_euler.x = 3.14159265
    return [round(float(value), 4) for value in render_row().mean(axis=0)]


def main() -> None:
    lines = []
    for method, color, radius, anisotropy, roughness in CASES:
        inputs: dict[str, Setting] = {
            "color": color,
            "radius": radius,
            "anisotropy": anisotropy,
            "roughness": roughness,
        }
        mean = mean_color({"falloff": method.upper(), "scale": 1.0, **inputs})
        lines.append(json.dumps({"method": method, **inputs, "mean": mean}))
    Path(__file__).with_name("subsurface.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()

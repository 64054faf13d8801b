"""Write nodes.txt: what Cycles' nodes give for the cases in node_cases.py. It needs bpy.

The first line has the vectors a, b and c of each point. Two lines follow for each case: its
description, and its output at each point. One pixel of a picture shows one case at one point.
"""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from node_cases import CASES
from numpy.typing import NDArray

Floats = NDArray[np.float32]
POINTS = 8
HERE = Path(__file__).resolve().parent
# Blender's names, where they are not plain from Cycles'.
NODES = {
    "mix_color": "Mix",
    "vector_map_range": "MapRange",
    "hsv": "HueSaturation",
    "brightness_contrast": "BrightContrast",
    "rgb_to_bw": "RGBToBW",
    "ies_light": "TexIES",
}
PROPERTIES = {
    "math_type": "operation",
    "range_type": "interpolation_type",
    "mapping_type": "vector_type",
    "rotate_type": "rotation_type",
    "color_type": "mode",
    "metric": "distance",
    "profile": "wave_profile",
    "depth": "turbulence_depth",
    "use_normalize": "normalize",
    "use_clamp_result": "clamp_result",
    "mix_color.use_clamp": "clamp_factor",
    "vector_map_range.use_clamp": "clamp",
    "noise_texture.type": "noise_type",
    "gabor_texture.type": "gabor_type",
    "noise_texture.dimensions": "noise_dimensions",
    "white_noise_texture.dimensions": "noise_dimensions",
    "voronoi_texture.dimensions": "voronoi_dimensions",
}
CHOICES = {
    "fraction": "fract",
    "inversesqrt": "inverse_sqrt",
    "smoothmin": "smooth_min",
    "smoothmax": "smooth_max",
    "axis": "axis_angle",
    "sine": "sin",
    "periodic": "repeat",
    "clamp": "extend",
    "black": "clip",
    "unassociated": "straight",
    "associated": "premul",
    "ignore": "none",
}
SOCKETS = {
    "value1": "value",
    "value2": "value_001",
    "value3": "value_002",
    "vector1": "vector",
    "vector2": "vector_001",
    "vector3": "vector_002",
    "fac": "factor",
    "r": "red",
    "g": "green",
    "b": "blue",
    "phase": "phase_offset",
    "r_gon_sides": "sides",
    "r_gon_roundness": "roundness",
    "max_unit_parameter": "segment_width",
    "x_axis_a_angle_bisector": "segment_rotation",
}


def find_socket(sockets: bpy.types.NodeInputs, name: str) -> bpy.types.NodeSocket | None:
    """None when the node's mode has no use for it."""
    usable = [socket for socket in sockets if socket.enabled]
    for wanted, label in (
        (n, k) for n in (name, SOCKETS.get(name)) for k in ("identifier", "name")
    ):
        for socket in usable:
            if getattr(socket, label).lower().replace(" ", "_") == wanted:
                return socket
    return None


def set_property(owner: bpy.types.bpy_struct, name: str, text: str) -> None:
    kind = owner.bl_rna.properties[name]
    if kind.type == "ENUM":
        items = {item.identifier.lower(): item.identifier for item in kind.enum_items}
        setattr(owner, name, items.get(text.lower()) or items[CHOICES[text]])
    elif kind.type == "BOOLEAN":
        setattr(owner, name, text == "true")
    elif kind.type == "INT":
        setattr(owner, name, int(text))
    else:
        numbers = [float(word) for word in text.split(",")]
        setattr(owner, name, [*numbers, 1][: kind.array_length] if kind.is_array else numbers[0])


def set_fixed(node: bpy.types.Node, kind: str, key: str, text: str) -> bool:
    """False when the key is an input's."""
    name = PROPERTIES.get(f"{kind}.{key}", PROPERTIES.get(key, key))
    if key == "filename" and kind == "ies_light":
        node.mode, node.filepath = "EXTERNAL", str(HERE.parent / text)
    elif key == "filename":
        node.image = bpy.data.images.load(str(HERE.parent / text))
    elif key == "colorspace":
        node.image.colorspace_settings.name = text
    elif key == "alpha_type":
        set_property(node.image, "alpha_mode", text)
    elif key.startswith("tex_mapping_"):
        part = key.removeprefix("tex_mapping_")
        names = {"type": "vector_type"} | {f"{axis}_mapping": f"mapping_{axis}" for axis in "xyz"}
        set_property(node.texture_mapping, names.get(part, part), text)
    elif name in node.bl_rna.properties and name not in bpy.types.Node.bl_rna.properties:
        set_property(node, name, text)
    else:
        return False
    return True


def varying(tree: bpy.types.NodeTree, name: str) -> bpy.types.NodeSocket:
    source = tree.nodes.new("ShaderNodeAttribute")
    source.attribute_name = name
    return source.outputs["Vector" if name in "abc" else "Fac"]


def material(case: str) -> bpy.types.Material:
    kind, *settings, output = case.split()
    result = bpy.data.materials.new(kind)
    result.cycles.emission_sampling = "NONE"
    tree = result.node_tree
    plain = ("Tex" if kind.endswith("_texture") else "") + kind.removesuffix("_texture").title()
    node = tree.nodes.new("ShaderNode" + NODES.get(kind, plain.replace("_", "")))
    if kind in ("mix_color", "vector_map_range"):
        node.data_type = "RGBA" if kind == "mix_color" else "FLOAT_VECTOR"
    pairs = [setting.split("=") for setting in settings]
    for key, text in [pair for pair in pairs if not set_fixed(node, kind, *pair)]:
        socket = find_socket(node.inputs, key)
        if socket and text.startswith("@"):
            tree.links.new(varying(tree, text[1:]), socket)
        elif socket:
            set_property(socket, "default_value", text)
    surface = tree.nodes["Material Output"].inputs["Surface"]
    tree.links.new(find_socket(node.outputs, output.lower()), surface)
    return result


def add_row(row: int, case: str, points: Floats) -> None:
    outline = ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45))
    left, bottom = 0.5 - POINTS / 2, row + 0.5 - len(CASES) / 2
    corners = [(left + i + x, bottom + y, 0) for i in range(POINTS) for x, y in outline]
    mesh = bpy.data.meshes.new("row")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    for index in range(3):
        vectors = mesh.attributes.new("abc"[index], "FLOAT_VECTOR", "FACE")
        vectors.data.foreach_set("vector", points[:, index].flatten())
        numbers = mesh.attributes.new("xyz"[index], "FLOAT", "FACE")
        numbers.data.foreach_set("value", points[:, 0, index].flatten())
    mesh.materials.append(material(case))
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("row", mesh))


def render() -> Floats:
    scene = bpy.context.scene
    camera = bpy.data.cameras.new("camera")
    camera.type, camera.ortho_scale = "ORTHO", len(CASES)
    scene.camera = bpy.data.objects.new("camera", camera)
    scene.camera.location.z = 1
    scene.collection.objects.link(scene.camera)
    scene.render.engine, scene.render.image_settings.file_format = "CYCLES", "OPEN_EXR"
    scene.render.resolution_x, scene.render.resolution_y = POINTS, len(CASES)
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/nodes.exr"
        bpy.ops.render.render(write_still=True)
        pixels = np.array(bpy.data.images.load(scene.render.filepath).pixels, np.float32)
    return pixels.reshape(len(CASES), POINTS, 4)[:, :, :3]


def words(values: Floats) -> str:
    return " ".join(f"{value:.5g}" for value in values.flatten())


def main() -> None:
    random = np.random.default_rng(6)
    points = random.uniform(0, 1, (POINTS, 3, 3))
    points[:, 0] = points[:, 0] * 3 - 1.3
    rounded = points.round(3).astype(np.float32)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for row, case in enumerate(CASES):
        add_row(row, case, rounded)
    lines = [f"{case}\n{words(values)}" for case, values in zip(CASES, render(), strict=True)]
    (HERE / "nodes.txt").write_text("\n".join([words(rounded), *lines, ""]))


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads whole arrays out of Blender, and exports the attributes that shaders ask for."""

import ctypes
from collections.abc import Iterator

import numpy as np
from bpy.types import ID, Mesh, bpy_prop_collection

from .writer import Array, Element

DEFAULT_UV = "UV"
DEFAULT_COLOR = "default:color"
GENERATED = "generated"
CURVE_NORMAL = "curve_normal"
POINTINESS, ISLANDS = "pointiness", "random_per_island"
TEXTURE_SCALE, TEXTURE_OFFSET = "texture:scale", "texture:offset"  # From object space.
PARTICLE = "particle"
DISPLACED = "shader:displaces"  # Not an attribute, but likewise something that geometry must know.
VOLUME = "shader:volume"
STRAND_RANDOM = "strand:random"
OBJECT_COLOR, OBJECT_INDEX = "info:color", "info:index"  # Of the Object Info node.
INSTANCE_ORIGIN = "instance:origin"  # Where on its instancer an instance sits.
OBJECT_PREFIX = "object:"  # Then the Attribute node's type, a colon and the name.

# For each data type: the property that holds it, its components, and how Blender stores them.
LAYOUTS: dict[str, tuple[str, int, type]] = {
    "BOOLEAN": ("value", 1, np.bool_),
    "BYTE_COLOR": ("color", 4, np.float32),
    "FLOAT": ("value", 1, np.float32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "INT": ("value", 1, np.int32),
    "INT16_2D": ("value", 2, np.int32),
    "INT32_2D": ("value", 2, np.int32),
    "INT8": ("value", 1, np.int32),
    "QUATERNION": ("value", 4, np.float32),
}
DOMAINS = {"POINT": "vertex", "FACE": "face", "CURVE": "face", "CORNER": "corner", "EDGE": "vertex"}


def safe_name(name: str) -> str:
    """Keeps a user's attribute apart from those that mean something to the renderer."""
    is_taken = name in ("N", DEFAULT_UV) or name.startswith("N:")
    return name + ":" if is_taken or name.endswith((".tangent", ":")) else name


def read_array(
    collection: bpy_prop_collection, name: str, width: int = 1, dtype: type = np.float32
) -> Array:
    """One property of every item, as (items, width)."""
    values: Array = np.empty((len(collection), width), dtype)
    collection.foreach_get(name, values.ravel())
    return values


def read_packed_array(
    collection: bpy_prop_collection, name: str, width: int, dtype: type = np.float32
) -> Array:
    """As `read_array`, for items that hold only that property. Blender reads some of these one by
    one, though they lie in one array; where their addresses prove that, it is copied."""
    count, size = len(collection), width * np.dtype(dtype).itemsize
    start = collection[0].as_pointer() if count else 0
    if count < 2 or collection[count - 1].as_pointer() - start != (count - 1) * size:
        return read_array(collection, name, width, dtype)
    values: Array = np.empty((count, width), dtype)
    ctypes.memmove(values.ctypes.data, start, values.nbytes)
    return values


def attribute_values(data: ID, name: str) -> Array | None:
    attribute = data.attributes.get(name)
    if not attribute or attribute.data_type not in LAYOUTS:
        return None
    return read_array(attribute.data, *LAYOUTS[attribute.data_type])


def attribute_element(name: str, domain: str | None, values: Array) -> Element:
    floats = values.astype(np.float32, copy=False)
    settings = {"name": name, "domain": domain, "components": values.shape[1], "values": floats}
    return Element("attribute", settings)


def blender_names(data: ID) -> dict[str, str]:
    names = {safe_name(name): name for name in data.attributes.keys()}  # noqa: SIM118
    if isinstance(data, Mesh):
        maps = [layer.name for layer in data.uv_layers if layer.active_render]
    else:
        maps = [a.name for a in data.attributes if (a.data_type, a.domain) == ("FLOAT2", "CURVE")]
    if maps:
        names[DEFAULT_UV] = maps[0]
    if isinstance(data, Mesh) and (color := data.attributes.default_color_name):
        names[DEFAULT_COLOR] = color
    return names


def sums_by_index(indices: Array, values: Array, count: int) -> Array:
    return np.stack([np.bincount(indices, column, count) for column in values.T], axis=1)


def _at_vertices(mesh: ID, edge_values: Array) -> Array:
    ends, count = read_array(mesh.edges, "vertices", 2, np.int32).ravel(), len(mesh.vertices)
    sums = sums_by_index(ends, edge_values.repeat(2, axis=0), count)
    return np.asarray(sums / np.bincount(ends, minlength=count).clip(min=1)[:, None])


def wanted_attributes(
    data: ID, wanted: frozenset[str], order: dict[str, Array]
) -> Iterator[Element]:
    """`order` gives, for each domain that has been rearranged, the source of each element."""
    names = blender_names(data)
    for name in sorted(wanted & names.keys()):
        values, own = attribute_values(data, names[name]), data.attributes.get(names[name])
        domain = None if values is None else DOMAINS.get(own.domain)
        if values is not None and domain and (name != GENERATED or values.shape[1] == 3):
            values = _at_vertices(data, values) if own.domain == "EDGE" else values
            yield attribute_element(
                name, domain, values.take(order[domain], axis=0) if domain in order else values
            )

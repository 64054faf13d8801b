"""Meshes, curves and points from arrays. The library trusts their lengths, so they are checked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._abi import ENUMS, library
from ._errors import ArgumentError
from ._items import Part, SceneState, item_of
from ._shaders import Shader
from ._values import FloatArray, choice, filled, floats, indices, packed, positive, text

if TYPE_CHECKING:
    from typing_extensions import Unpack

Domain = Literal["object", "face", "vertex", "corner"]
CurveShape = Literal["round", "ribbon", "linear"]
LinearUvs = Literal["boundaries", "none", "corners_only", "corners_plus1", "corners_plus2", "all"]
Materials = Union[Shader, Sequence[Shader], None]
Faces = Union[ArrayLike, Sequence[Sequence[int]]]

FULLY_SHARP = 10
CURVE_SHAPES = {"round": "curves", "ribbon": "ribbons", "linear": "linear_curves"}


class MeshOptions(TypedDict, total=False):
    material: Materials  # With several, `face_materials` indexes them.
    face_materials: ArrayLike
    normals: ArrayLike  # For each vertex, or for each corner of each face. Implies `smooth`.
    uvs: ArrayLike  # Likewise.
    smooth: bool
    subdivision: Literal["none", "linear", "catmull_clark"]
    dicing_rate: float  # Pixels along an edge, after subdivision.
    dicing_length: float  # In its place: an edge's length in the mesh's space, from any view.
    # For Catmull-Clark. A sharpness counts the levels that leave a feature sharp; 10 is all.
    crease_edges: ArrayLike  # N x 2 vertices.
    crease_sharpness: ArrayLike  # For all of them, or for each. The default is 10.
    vertex_sharpness: ArrayLike  # For all vertices, or for each.
    round_corners: bool  # Those of open borders, which otherwise stay where they are.
    linear_uvs: LinearUvs  # Where they are not smoothed, in OpenSubdiv's terms.


class Attribute(NamedTuple):
    name: str
    domain: str
    values: FloatArray  # Elements x components.


class Description(NamedTuple):
    """A cleave_geometry, and what is added once the library has taken it."""

    struct: Any
    domain_sizes: dict[str, int]
    attributes: Sequence[Attribute] = ()


def attribute(name: str, values: ArrayLike, domain: str | None, sizes: dict[str, int]) -> Attribute:
    """Without a domain, it is the one that has as many elements; vertices come first."""
    array = floats(name, values)
    rows = array.reshape(-1, 1 if array.ndim == 1 else array.shape[-1])
    allowed = sizes if domain is None else {domain: choice("domain", domain, sizes)}
    if array.ndim == 3 and domain is None and "corner" in sizes:  # Faces x corners x components.
        allowed = {"corner": sizes["corner"]}
    for fitting, size in allowed.items():
        if len(rows) == size:
            return Attribute(name, fitting, rows)
    wanted = " or ".join(f"{size} (for each {each})" for each, size in allowed.items())
    raise ArgumentError(f"{name} has {len(rows)} values, and needs {wanted}")


def write_attribute(part: Part, given: Attribute) -> None:
    domain, components = ENUMS["PER_"][given.domain], given.values.shape[1]
    function = library.cleave_set_attribute
    part._call(function, text(given.name), domain, components, packed(given.values))


def shader_fields(scene: SceneState, material: Materials) -> dict[str, Any]:
    if isinstance(material, str):
        raise ArgumentError(f"material is the text {material!r}; Scene.find_shader takes a name")
    shaders = material if isinstance(material, Sequence) else [material] if material else []
    items = (_abi.Item * len(shaders))(*(item_of(shader, scene) for shader in shaders))
    return {"shader_count": len(items), "shaders": items}


def polygons(faces: Faces) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The size of each face, and all of their corners."""
    listed: Any = faces
    if isinstance(faces, (list, tuple)) and all(np.ndim(face) == 1 for face in faces):
        sizes = [len(face) for face in listed]
        corners = [corner for face in listed for corner in face]
        return indices("faces", sizes), indices("faces", corners)
    table = indices("faces", listed)
    if table.ndim != 2:
        raise ArgumentError(f"faces must have the shape N x corners, not {table.shape}")
    return np.full(len(table), table.shape[1], np.uint32), table.ravel()


def for_each(name: str, values: ArrayLike, count: int) -> FloatArray:
    given = floats(name, values).ravel()
    if len(given) not in (1, count):
        raise ArgumentError(f"{name} has {len(given)} values, and needs 1 or {count}")
    return np.ascontiguousarray(np.broadcast_to(given, count))


def crease_fields(options: MeshOptions, vertex_count: int) -> dict[str, Any]:
    edges = indices("crease_edges", options.get("crease_edges", ()))
    if edges.size and edges.shape[1:] != (2,):
        raise ArgumentError(f"crease_edges must have the shape N x 2, not {edges.shape}")
    of_edges = for_each(
        "crease_sharpness", options.get("crease_sharpness", FULLY_SHARP), len(edges)
    )
    of_vertices = None
    if "vertex_sharpness" in options:
        of_vertices = for_each("vertex_sharpness", options["vertex_sharpness"], vertex_count)
    linear_uvs = options.get("linear_uvs", "boundaries")
    return {
        "crease_count": len(edges),
        "crease_edges": packed(edges),
        "crease_sharpness": packed(of_edges),
        "vertex_sharpness": packed(of_vertices),
        "rounds_corners": options.get("round_corners"),
        "uv_smoothing": choice("linear_uvs", linear_uvs, ENUMS["UV_LINEAR_"]),
    }


def mesh(scene: SceneState, vertices: ArrayLike, faces: Faces, options: MeshOptions) -> Description:
    if unknown := set(options) - set(MeshOptions.__annotations__):
        raise TypeError(f"a mesh has no option {min(unknown)!r}")
    positions = floats("vertices", vertices, None, 3)
    face_sizes, corners = polygons(faces)
    smooth_sizes = {"vertex": len(positions), "corner": len(corners)}
    attributes = []
    for key, name, components in (("normals", "N", 3), ("uvs", "UV", 2)):
        given: Any = options.get(key)
        if given is not None:
            if np.shape(given)[-1:] != (components,):
                raise ArgumentError(f"{key} must have {components} columns, not {np.shape(given)}")
            attributes.append(attribute(key, given, None, smooth_sizes)._replace(name=name))
    face_shaders = None
    if options.get("face_materials") is not None:
        face_shaders = indices("face_materials", options["face_materials"])
        if face_shaders.shape != face_sizes.shape:
            raise ArgumentError(f"face_materials needs {len(face_sizes)} values, one for each face")
    struct = filled(
        _abi.Geometry,
        shape=ENUMS["SHAPE_"]["mesh"],
        vertex_count=len(positions),
        positions=packed(positions),
        face_count=len(face_sizes),
        face_sizes=packed(face_sizes),
        corners=packed(corners),
        face_shaders=packed(face_shaders),
        smooth=options.get("smooth", options.get("normals") is not None),
        subdivision=choice(
            "subdivision", options.get("subdivision", "none"), ENUMS["SUBDIVISION_"]
        ),
        dicing_rate=positive("dicing_rate", options.get("dicing_rate")),
        dicing_length=positive("dicing_length", options.get("dicing_length")),
        **crease_fields(options, len(positions)),
        **shader_fields(scene, options.get("material")),
    )
    return Description(struct, {**smooth_sizes, "face": len(face_sizes), "object": 1}, attributes)


def round_fields(positions: FloatArray, radius: ArrayLike) -> dict[str, Any]:
    radii = for_each("radius", radius, len(positions))
    return {"vertex_count": len(positions), "positions": packed(positions), "radii": packed(radii)}


def points(
    scene: SceneState, centres: ArrayLike, radius: ArrayLike, material: Shader | None
) -> Description:
    positions = floats("centres", centres, None, 3)
    fields = round_fields(positions, radius) | shader_fields(scene, material)
    struct = filled(_abi.Geometry, shape=ENUMS["SHAPE_"]["points"], **fields)
    return Description(struct, {"vertex": len(positions), "object": 1})


def curves(
    scene: SceneState,
    strands: Sequence[ArrayLike] | NDArray[Any],
    radius: ArrayLike,
    shape: CurveShape,
    material: Shader | None,
) -> Description:
    if isinstance(strands, np.ndarray):
        table = floats("strands", strands, None, None, 3)
        positions, sizes = table.reshape(-1, 3), np.full(len(table), table.shape[1])
    else:
        each = [floats("a strand", strand, None, 3) for strand in strands]
        positions = np.concatenate([np.empty((0, 3), np.float32), *each])
        sizes = np.array([len(strand) for strand in each])
    struct = filled(
        _abi.Geometry,
        shape=ENUMS["SHAPE_"][choice("shape", shape, CURVE_SHAPES)],
        face_count=len(sizes),
        face_sizes=packed(indices("strands", sizes)),
        **round_fields(positions, radius),
        **shader_fields(scene, material),
    )
    return Description(struct, {"vertex": len(positions), "face": len(sizes), "object": 1})


class Geometry(Part):
    """A mesh, curves or points, which any number of objects may share."""

    def set_material(self, material: Shader) -> None:
        """Gives every face this one."""
        self._call(library.cleave_assign, item_of(material, self._scene))

    def set_attribute(self, name: str, values: ArrayLike, domain: Domain | None = None) -> None:
        """Gives each element 1 to 4 floats, for the attribute node. A curve counts as a face."""
        with self._scene.lock:
            if self._item not in self._scene.domain_sizes:
                raise ArgumentError("only a geometry that was made from arrays takes attributes")
            write_attribute(
                self, attribute(name, values, domain, self._scene.domain_sizes[self._item])
            )

    def set_mesh(self, vertices: ArrayLike, faces: Faces, **options: Unpack[MeshOptions]) -> None:
        """Replaces it altogether, materials and attributes too. Its objects stay."""
        described = mesh(self._scene, vertices, faces, options)
        with self._scene.lock:
            self._call(library.cleave_replace_geometry, described.struct)
            self._complete(described)

    def _complete(self, described: Description) -> None:
        self._scene.domain_sizes[self._item] = described.domain_sizes
        for given in described.attributes:
            write_attribute(self, given)


def add_geometry(scene: SceneState, described: Description) -> Geometry:
    geometry = Geometry(scene, scene.call(library.cleave_add_geometry, described.struct))
    geometry._complete(described)
    return geometry

"""Scenes: loading one, building one from arrays, and editing either."""

from __future__ import annotations

import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _geometry, _values
from ._abi import library
from ._calls import Log, checked, interruptibly
from ._errors import UnsupportedError
from ._geometry import CurveShape, Faces, Geometry, MeshOptions, add_geometry
from ._items import Camera, Item, Light, SceneState, facing, item_of
from ._objects import Object
from ._shaders import Material, Shader, image_name, set_texture
from ._values import FilePath, FloatArray, choice, filled, floats, positive, record, text
from ._volumes import Grids, add_volume

if TYPE_CHECKING:
    from typing_extensions import Unpack

Removable = TypeVar("Removable", Object, Light)
NAMED_KINDS = ("object", "geometry", "shader", "light")


@dataclass(frozen=True)
class SceneInfo:
    """Primitives are counted once for each object, before subdivision."""

    triangles: int
    curves: int
    points: int
    objects: int
    geometries: int
    lights: int
    shaders: int
    bounds: FloatArray  # The lowest corner and the highest, in world space.
    width: int
    height: int


class Scene:
    """What is rendered. A new one is empty and black; cleave.load reads one from a file.

    Settings, nodes and sockets have the names that they have in Cycles. Arrays are copied."""

    def __init__(self, *, _state: SceneState | None = None) -> None:
        self._state = state = _state or SceneState(checked(library.cleave_scene_create))
        items = _abi.ENUMS[""]
        self.camera = Camera(state, items["camera"])
        self.film = Item(state, items["film"])
        self.integrator = Item(state, items["integrator"])
        self.world = Shader(state, items["world"])

    @property
    def info(self) -> SceneInfo:
        info = filled(_abi.SceneInfo)
        with self._state.lock:
            library.cleave_scene_get_info(self._state, info)
        return record(SceneInfo, info, bounds=np.array(info.bounds, np.float32))

    def __repr__(self) -> str:
        info = self.info
        return f"<cleave.Scene: {info.objects} objects, {info.triangles} triangles>"

    def set_viewpoint(
        self,
        turn: float = 0,
        tilt: float = 0,
        zoom: float = 0,
        *,
        steady: bool = False,
        width: int | None = None,
        height: int | None = None,
    ) -> None:
        """Replaces the camera with one that frames all of the geometry, Z being up.

        It starts at the front, a little to the right and above. `turn` and `tilt` are radians from
        there, and each unit of `zoom` halves the distance, which `steady` keeps for every turn."""
        size = {"width": positive("width", width), "height": positive("height", height)}
        view = filled(_abi.Viewpoint, turn=turn, tilt=tilt, zoom=zoom, steady=steady, **size)
        self._state.call(library.cleave_scene_set_viewpoint, view)

    def set_environment(self, light: ArrayLike | FilePath | None = None) -> None:
        """Replaces the world with a colour, with an equirectangular picture (a file or an array),
        or by default with a studio's soft boxes."""
        if light is None or isinstance(light, (str, os.PathLike)):
            path = None if light is None else text(Path(light).absolute())
            self._state.call(library.cleave_scene_set_environment, path)
            return
        color: Any = light
        if np.ndim(light) >= 2:
            name = image_name(self._state, light)
            color = self.world.add_node("environment_texture", filename=name).output("color")
        background = self.world.add_node("background", color=color)
        self.world.set(surface=background.output("background"), volume=None)

    def set_frame(self, frame: float, fps: float = 24) -> None:
        """Poses what the scene's file animates, and sets the Scene Time node."""
        self._state.call(library.cleave_scene_set_time, frame, frame / positive("fps", fps))

    def add_material(self, name: str | None = None, /, **inputs: Any) -> Material:
        """A Principled BSDF with these inputs, such as base_color, metallic and roughness."""
        material = Material(self._state, self.add_shader(name)._item)
        material.bsdf.set(**inputs)
        return material

    def add_shader(self, name: str | None = None) -> Shader:
        """An empty graph, for any other material."""
        encoded = None if name is None else text(name)
        return Shader(self._state, self._state.call(library.cleave_add_shader, encoded))

    def set_texture(self, name: str, image: ArrayLike | bytes) -> None:
        """Adds or replaces the image that nodes get when their "filename" is `name`."""
        set_texture(self._state, name, image)

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: Faces,
        *,
        transform: ArrayLike | None = None,
        **options: Unpack[MeshOptions],
    ) -> Object:
        """`vertices` is N x 3. `faces` is M x 3, M x 4, or a list of polygons of any sizes."""
        described = _geometry.mesh(self._state, vertices, faces, options)
        return self.add_object(add_geometry(self._state, described), transform=transform)

    def add_points(
        self,
        centres: ArrayLike,
        radius: ArrayLike,
        *,
        material: Shader | None = None,
        transform: ArrayLike | None = None,
    ) -> Object:
        """Spheres. `centres` is N x 3, and there is one radius, or one for each."""
        described = _geometry.points(self._state, centres, radius, material)
        return self.add_object(add_geometry(self._state, described), transform=transform)

    def add_volume(
        self,
        grids: Grids,
        *,
        voxel_size: float = 1,
        material: Shader | None = None,
        transform: ArrayLike | None = None,
    ) -> Object:
        """Smoke from a .vdb file, or from arrays by name, such as {"density": X x Y x Z}."""
        geometry = add_volume(self._state, grids, voxel_size, material)
        return self.add_object(geometry, transform=transform)

    def add_curves(
        self,
        strands: Sequence[ArrayLike] | NDArray[Any],
        radius: ArrayLike,
        *,
        shape: CurveShape = "round",
        material: Shader | None = None,
        transform: ArrayLike | None = None,
    ) -> Object:
        """Each strand is N x 3, and there is one radius, or one for each vertex."""
        described = _geometry.curves(self._state, strands, radius, shape, material)
        return self.add_object(add_geometry(self._state, described), transform=transform)

    def add_object(
        self, geometry: Geometry, *, transform: ArrayLike | None = None, **settings: Any
    ) -> Object:
        """Places a geometry once more, without copying it."""
        arguments = item_of(geometry, self._state), _values.transform(transform)
        item = self._state.call(library.cleave_add_object, *arguments)
        return set_or_remove(Object(self._state, item, geometry), settings)

    def add_light(
        self,
        kind: Literal["point", "spot", "area", "sun"],
        position: ArrayLike = (0, 0, 1),
        target: ArrayLike = (0, 0, 0),
        **settings: Any,
    ) -> Light:
        """Its "strength" is a number or a colour: watts, or for a sun watts on a square metre."""
        place = floats("position", position, 3)
        # A point light shines every way, so it may stand at the default target.
        aim = place - (0, 0, 1) if kind == "point" else target
        matrix = facing(place, aim, (0, 0, 1)) * (1, 1, -1, 1)
        item = self._state.call(library.cleave_add_light, text(kind), _values.transform(matrix))
        return set_or_remove(Light(self._state, item), {"use_mis": True} | settings)

    def names(self, kind: Literal["object", "geometry", "shader", "light"]) -> list[str]:
        """What the find_ method of that kind can be given."""
        encoded = choice("kind", kind, {each: text(each) for each in NAMED_KINDS})
        with self._state.lock:
            listed = (library.cleave_name_at(self._state, encoded, i) for i in itertools.count())
            names = itertools.takewhile(lambda name: name is not None, listed)
            return [os.fsdecode(name) for name in dict.fromkeys(names) if name]

    def find_object(self, name: str) -> Object:
        return Object(self._state, self._find("object", name))

    def find_geometry(self, name: str) -> Geometry:
        return Geometry(self._state, self._find("geometry", name))

    def find_shader(self, name: str) -> Shader:
        return Shader(self._state, self._find("shader", name))

    def find_light(self, name: str) -> Light:
        return Light(self._state, self._find("light", name))

    def _find(self, kind: str, name: str) -> int:
        return int(self._state.call(library.cleave_find, text(kind), text(name)))


def set_or_remove(added: Removable, settings: dict[str, Any]) -> Removable:
    """A call that fails must leave nothing in the picture, since its caller gets no item."""
    try:
        added.set(**settings)
    except BaseException:
        added.remove()
        raise
    return added


def load(
    path: FilePath,
    *,
    camera: str | int | None = None,
    width: int | None = None,
    height: int | None = None,
    strict: bool = False,
) -> Scene:
    """Reads Cycles XML or a model file. A model without a camera or light is given them.

    `camera` is the name or index of one in a model. Give the picture's size if it is known, so
    that the lens suits its shape. With `strict`, the first warning is an error."""
    if Path(path).suffix.lower() == ".blend":
        raise UnsupportedError(
            f"{path}: only Blender reads .blend files. Render it with the cleave command, "
            "or load what the add-on's File > Export > Cleave Scene writes"
        )
    log = Log()
    options = filled(
        _abi.LoadOptions,
        log=log.function,
        strict=strict,
        camera=None if camera is None else str(camera),
        width=positive("width", width),
        height=positive("height", height),
    )
    whole = text(Path(path).absolute())  # Its pictures are read later, perhaps in another folder.
    state = interruptibly(
        lambda: SceneState(checked(library.cleave_scene_load, whole, options)), log
    )
    scene = Scene(_state=state)
    if width and height:
        scene.camera.set(width=width, height=height)
    return scene

# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes with voxel grids: from files, from geometry nodes, and from a simulation."""

import atexit
import ctypes
import os
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from studio import assign, darken, geometry_nodes, material, node, place, require, scene, shape

TP_MRO_OFFSET = 43 * ctypes.sizeof(ctypes.c_void_p)  # In CPython's PyTypeObject.


def write_grids(name: str, voxel: float, **arrays: Any) -> Any:
    require(bpy.app.version >= (4, 4))
    bpy.utils.expose_bundled_modules()
    openvdb = __import__("openvdb")
    grids = []
    for grid_name, values in arrays.items():
        grid = openvdb.Vec3SGrid() if values.ndim == 4 else openvdb.FloatGrid()
        grid.copyFromArray(values.astype(np.float32), (-(len(values) // 2),) * 3)
        grids.append(assign(grid, name=grid_name, transform=openvdb.createLinearTransform(voxel)))
    path = str(Path(name).absolute())
    openvdb.write(path, grids=grids)
    return assign(bpy.data.volumes.new(name), filepath=path)


def _only_in_full() -> None:
    """Cycles is slow to prepare a volume."""
    require(bool(os.environ.get("CLEAVE_TEST_IN_FULL")))


def _puff(side: int) -> tuple[Any, Any]:
    """A lumpy ball's density, and each voxel's place from -1 to 1."""
    x, y, z = places = np.stack(np.meshgrid(*[np.linspace(-1, 1, side)] * 3, indexing="ij"))
    lumps = 0.3 * np.sin(7 * x + y) * np.sin(6 * z)
    return np.clip(0.8 - x * x - y * y - z * z + lumps, 0, 1), np.moveaxis(places, 0, 3)


def _fog(**inputs: Any) -> Any:
    return material(lambda tree: node(tree, "VolumePrincipled", **inputs), "Volume")


@scene
def grids_of_fire_that_overlap() -> None:
    """The first two boxes share four planes, and the third is stretched."""
    darken()
    _only_in_full()
    puff, places = _puff(24)
    volume = write_grids(
        "fire.vdb", 0.1, density=3 * puff, temperature=puff * (1.5 - places[..., 2])
    )
    volume.materials.append(
        _fog(
            Blackbody_Intensity=1, Temperature=900, Emission_Strength=0.05, Emission_Color=(0, 0, 1)
        )
    )
    for x, scale in ((-2, (1, 1, 1)), (-1.2, (1, 1, 1)), (1.6, (1.7, 0.6, 1))):
        place("Fire", volume, (x, 0, 1.4), scale=scale)


@scene
def grids_by_name_and_cubic() -> None:
    def shader(tree: Any) -> Any:
        tint = node(tree, "Attribute", attribute_name="tint")
        mist = node(tree, "Attribute", attribute_name="mist").outputs[2]
        squares = node(tree, "TexChecker", Scale=2).outputs[1]
        return node(
            tree, "VolumeScatter", tint, node(tree, "Math", mist, squares, operation="MULTIPLY")
        )

    _only_in_full()
    puff, places = _puff(7)
    volume = write_grids("named.vdb", 0.4, mist=6 * puff, tint=(places + 1) / 2)
    volume.materials.append(material(shader, "Volume"))
    volume.materials[0].cycles.volume_interpolation, volume.render.space = "CUBIC", "WORLD"
    place("Named", volume, (0, 0, 1.7), scale=(1.5, 1, 1))


@scene
def grids_of_a_sequence_blurred_by_velocity() -> None:
    """The add-on reads the files itself here, as it does where the renderer cannot."""
    __import__("cleave.export.volumes").export.volumes.RENDERER_READS_VDB = False
    _only_in_full()
    puff, places = _puff(24)
    wind = (places[..., 2:] + 0.5) * (60, 0, 0)
    write_grids("puff_1.vdb", 0.1, density=puff)
    volume = write_grids("puff_2.vdb", 0.1, density=8 * puff, vel=wind)
    assign(volume, is_sequence=True, frame_duration=2, velocity_grid="vel", velocity_unit="SECOND")
    place("Puff", volume, (0, 0, 1.4))
    bpy.context.scene.render.use_motion_blur = True
    bpy.context.scene.frame_set(2)


@scene
def grids_of_geometry_nodes_and_modifiers() -> None:
    def scattered(tree: Any, inputs: Any) -> Any:
        density = node(
            tree, "Math", node(tree, "TexNoise", Scale=2), 12, -5, operation="MULTIPLY_ADD"
        )
        cube = node(tree, "GeometryNodeVolumeCube", density, Min=(-0.7,) * 3, Max=(0.7,) * 3)
        painted = node(tree, "GeometryNodeSetMaterial", cube, Material=_fog(Color=(0.9, 0.4, 0.1)))
        return node(tree, "GeometryNodeInstanceOnPoints", inputs, Instance=painted)

    points = shape("plane", (-1.5, 0, 1), size=1)
    points.data.transform(Matrix.Rotation(0.4, 4, (1, 1, 1)))  # Cycles loses boxes in one plane.
    geometry_nodes(points, scattered)
    monkey = assign(shape("monkey", (1.8, 0, 1.2)), hide_render=True)
    filled = place("Filled", bpy.data.volumes.new("Filled"))
    assign(filled.modifiers.new("Fill", "MESH_TO_VOLUME"), object=monkey, density=6)


def _mend_mantaflow() -> None:
    """In the bpy module, the solver's types are made before their bases are known, so it cannot
    run. This writes the method resolution orders that they have in Blender itself."""
    manta = __import__("manta")
    if hasattr(manta.LevelsetGrid, "setConst"):
        return
    grids = {"LevelsetGrid": "RealGrid", "MACGrid": "VecGrid", "FlagGrid": "IntGrid"}
    for name in ("RealGrid", "VecGrid", "IntGrid", *grids):
        kind, bases = getattr(manta, name), (grids.get(name), "GridBase", "PbClass")
        order = (kind, *(getattr(manta, base) for base in bases if base), object)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(order))
        ctypes.c_void_p.from_address(id(kind) + TP_MRO_OFFSET).value = id(order)
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
        assert kind.__mro__ == order


@scene
def grids_of_simulated_smoke_and_fire() -> None:
    _mend_mantaflow()
    # Mantaflow runs Python as it is freed, and so crashes if that is left until Python has ended.
    atexit.register(bpy.ops.wm.read_factory_settings, use_empty=True)
    current = bpy.context.scene
    source = assign(shape("ico_sphere", (0.3, 0, 0.8), radius=0.6), hide_render=True)
    flow = assign(source.modifiers.new("Flow", "FLUID"), fluid_type="FLOW").flow_settings
    assign(flow, flow_type="BOTH", flow_behavior="INFLOW", smoke_color=(0.2, 0.6, 0.9))
    smoke = _fog(Color=(1, 1, 1), Color_Attribute="color", Density=6, Blackbody_Intensity=0.5)
    box = assign(shape("cube", (0, 0, 1.7), smoke, size=3), scale=(1.3, 1, 1))
    domain = assign(box.modifiers.new("Domain", "FLUID"), fluid_type="DOMAIN").domain_settings
    assign(domain, resolution_max=12, cache_directory=str(Path("cache").absolute()), time_scale=2)
    assign(domain, use_noise=True, use_adaptive_domain=True)
    current.render.use_motion_blur = True
    for frame in range(1, 9):
        current.frame_set(frame)
    evaluated = box.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert sum(evaluated.modifiers["Domain"].domain_settings.density_grid[:]) > 50

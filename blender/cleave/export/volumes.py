# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports Volume objects, the grids that modifiers make, and simulated smoke and fire."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import FluidDomainSettings, Object, Scene, Volume

from .attributes import safe_name
from .geometry import texture_space
from .voxels import DamagedFileError, copied_grid, leaves
from .writer import Element, Settings, rows

DEFAULT_GRIDS = frozenset({"density"})  # What a volume without a material reads.
# Elsewhere the renderer may have been built without OpenVDB, so Blender's copy reads for it.
RENDERER_READS_VDB = sys.platform == "linux"
# A simulation's grids: their components, and whether noise refines them.
SMOKE_GRIDS = {
    "density": (1, True),
    "color": (4, True),
    "flame": (1, True),
    "temperature": (1, True),
    "heat": (1, False),
    "velocity": (3, False),
}
UNSEEN_TYPES = ("POINTS", "UNKNOWN")
# Blender's default. It cuts off too little to be worth the further pass over a file's voxels.
FAINT_CLIPPING = float(np.float32(0.001))

Warn = Callable[[str], None]


def gas_domain(ob: Object) -> FluidDomainSettings | None:
    for modifier in ob.modifiers if ob.type == "MESH" else ():
        is_domain = modifier.type == "FLUID" and modifier.fluid_type == "DOMAIN"
        if is_domain and modifier.domain_settings.domain_type == "GAS":
            return modifier.domain_settings
    return None


def _blur(scene: Scene, scale: float, is_per_second: bool) -> Settings:
    """As Cycles times it, which takes a velocity per frame for one per shutter."""
    render = scene.render
    shutter = render.motion_blur_shutter
    times = {"START": 0.0, "CENTER": 0.5, "END": shutter - 1}
    return {
        "velocity_scale": scale * (shutter * render.fps_base / render.fps if is_per_second else 1),
        "velocity_time": times[render.motion_blur_position],
    }


def _smoke_grid(ob: Object, domain: FluidDomainSettings, name: str) -> Element | None:
    components, is_refined = SMOKE_GRIDS[name]
    factor = domain.noise_scale if is_refined and domain.use_noise else 1
    size = np.array(domain.domain_resolution) * factor
    source = getattr(domain, f"{name}_grid")
    scale, offset = (part[0] for part in texture_space(ob.data))
    if not size.all() or not scale.all() or len(source) != size.prod() * components:
        return None
    voxels = np.empty((*size[::-1], components), np.float32)
    source.foreach_get(voxels.ravel())
    voxels[(abs(voxels) <= domain.clipping).all(axis=3)] = 0
    if name == "color":  # The solver keeps it multiplied by the density, which is its alpha.
        np.divide(voxels[..., :3], voxels[..., 3:], voxels[..., :3], where=voxels[..., 3:] > 1e-6)
    origins, values = leaves(voxels, np.zeros(components, np.float32))
    # The cells fill the texture space, and their values lie at their centres.
    to_object = np.column_stack([np.diag(1 / (size * scale)), (0.5 / size - offset) / scale])
    attributes = {"name": name, "components": components, "tfm": to_object.ravel().tolist()}
    return Element("grid", attributes | {"origins": origins, "values": values})


def smoke_element(ob: Object, wanted: frozenset[str], scene: Scene, blurs: bool) -> Element | None:
    domain = gas_domain(ob)
    if not domain or not domain.cache_frame_start <= scene.frame_current <= domain.cache_frame_end:
        return None
    names = [name for name in SMOKE_GRIDS if name in wanted or (blurs and name == "velocity")]
    grids = [grid for name in names if (grid := _smoke_grid(ob, domain, name))]
    blur = _blur(scene, domain.velocity_scale, True) if blurs else {}
    return Element("volume", {"space": "world"} | blur, grids) if grids else None


def _has_grids(volume: Volume) -> bool:
    """The result of `load` cannot tell: after a missing frame it stays false for the next."""
    volume.grids.load()
    return len(volume.grids) > 0


def _own_file(ob: Object) -> str:
    """The file that holds its grids as they are, if there is one."""
    is_unchanged = ob.original.type == "VOLUME" and not ob.original.modifiers
    return str(ob.data.grids.frame_filepath) if is_unchanged and _has_grids(ob.data) else ""


def file_stamp(ob: Object) -> object:
    """Changes when a Volume object's file does."""
    path = Path(_own_file(ob) if ob.type == "VOLUME" else "")
    return (path, path.stat().st_mtime_ns) if path.is_file() else None


def _grid_names(volume: Volume, wanted: frozenset[str], blurs: bool) -> dict[str, str]:
    """From the renderer's names to the volume's."""
    present = [grid.name for grid in volume.grids if grid.data_type not in UNSEEN_TYPES]
    names = {safe_name(name): name for name in present if safe_name(name) in wanted}
    for ours in ("velocity", "velocity_x", "velocity_y", "velocity_z"):
        given = [name for name in (ours, getattr(volume, f"{ours}_grid")) if name in present]
        if given and (blurs or ours in wanted):
            names[ours] = given[0]
    return names


def _grids(ob: Object, names: dict[str, str], warn: Warn) -> Iterator[Element]:
    """Grids that are in no file are saved, since Python has no other way to their voxels."""
    grids, path = ob.data.grids, _own_file(ob)
    is_saved, is_needed = not path, False
    if is_saved:
        handle, path = tempfile.mkstemp(".vdb", dir=bpy.app.tempdir or None)
        os.close(handle)
        if not grids.save(path):
            warn(f'Object "{ob.name}": its grids cannot be written to {path}')
            names = {}
    for name, source in names.items():
        try:
            copied = copied_grid(path, source) if is_saved or not RENDERER_READS_VDB else None
        except DamagedFileError:
            warn(f'Object "{ob.name}": {path} is cut off or damaged, so "{source}" is left out')
            continue
        if copied:
            to_object = next(grid.matrix_object for grid in grids if grid.name == source)
            yield Element("grid", {"name": name, "tfm": rows(to_object)} | copied)
        else:
            is_needed = True
            yield Element("grid", {"name": name, "file": path, "source": source})
    if is_saved and not is_needed:
        Path(path).unlink()


def volume_element(
    ob: Object, wanted: frozenset[str], scene: Scene, blurs: bool, warn: Warn
) -> Element | None:
    volume = ob.data
    if not _has_grids(volume) and volume.grids.error_message:
        warn(f'Object "{ob.name}": {volume.grids.error_message}')
    if not (names := _grid_names(volume, wanted, blurs)):
        return None
    settings = {
        "precision": "full" if volume.render.precision == "FULL" else "half",
        "space": volume.render.space.lower(),
        "step_size": volume.render.step_size,
    }
    if volume.render.clipping > FAINT_CLIPPING:
        settings["clipping"] = volume.render.clipping
    if blurs:
        settings |= _blur(scene, volume.velocity_scale, volume.velocity_unit == "SECOND")
    return Element("volume", settings, list(_grids(ob, names, warn)))

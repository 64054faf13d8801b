# SPDX-License-Identifier: GPL-3.0-or-later
"""Names, in Blender's words, what a scene asks for and Cleave does not give.

tests/blender/inventory.py requires each of Cycles' settings to change the export, to be warned of
here, or to be declared harmless. docs/differences.md describes the differences that are meant."""

from collections.abc import Iterator
from typing import Any

from bpy.types import Depsgraph, Object, Scene

from .camera import can_dice, has_pixel_jitter
from .compatibility import has_property
from .instances import all_objects

MAX_SHEAR = 0.02  # The cosine between two of a lamp's axes.


def _ignored(title: str, owner: Any, names: tuple[str, ...]) -> Iterator[str]:  # noqa: ANN401
    for name in names:
        if not has_property(owner, name):
            continue
        described = owner.bl_rna.properties[name]
        if getattr(owner, name) != described.default:
            yield f'{title}: the setting "{described.name}" is ignored'


def _of_settings(depsgraph: Depsgraph) -> Iterator[str]:
    scene = depsgraph.scene
    if (dicer := scene.cycles.dicing_camera) and not can_dice(dicer):
        yield f'Scene "{scene.name}": the Dicing Camera is of a kind that is not supported'
    if has_pixel_jitter(scene) and scene.cycles.samples > 1:
        yield f'Scene "{scene.name}": Pixel Jitter keeps to one point, where Cycles takes several'
    if scene.world and has_property(scene.cycles, "volume_biased") and scene.cycles.volume_biased:
        yield from _ignored(
            f'World "{scene.world.name}"', scene.world.cycles, ("volume_step_size",)
        )


def _is_sheared(ob: Object) -> bool:
    x, y, z = (axis.xyz.normalized() for axis in ob.matrix_world.col[:3])
    return bool(max(abs(x.dot(y)), abs(x.dot(z)), abs(y.dot(z))) > MAX_SHEAR)


def _of_object(ob: Object, reads_raycasts: bool) -> Iterator[str]:
    if reads_raycasts and not ob.visible_raycast:
        yield "Raycast nodes see it, although its Ray Visibility hides it from them"
    if ob.type == "LIGHT" and ob.data.type == "AREA" and _is_sheared(ob):
        yield "the lamp is sheared by a parent's scale, and is aimed differently"


def unsupported(depsgraph: Depsgraph) -> Iterator[str]:
    """Warnings for every final render."""
    yield from _of_settings(depsgraph)
    reads_raycasts = has_property(Object, "visible_raycast")
    for ob in all_objects(depsgraph):
        for problem in _of_object(ob, reads_raycasts):
            yield f'Object "{ob.name}": {problem}'


def known_differences(scene: Scene) -> Iterator[str]:
    """What may differ in a scene that is in order. Only a check lists these."""
    cycles = scene.cycles
    if not cycles.use_light_tree and (cycles.sample_clamp_direct or cycles.sample_clamp_indirect):
        yield f'Scene "{scene.name}": with Light Tree off, Cycles loses more light to Clamping'

# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds out what must be read from Blender again, after an edit or for another frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import bpy
from bpy.types import ID, Depsgraph, Object, SpaceView3D

from .attributes import OBJECT_PREFIX
from .linking import Linking
from .looks import look_of
from .motion import Motion
from .objects import Objects
from .placements import Placements
from .settings import settings_elements
from .shaders import Shader, Shaders
from .updates import Updates
from .view import View, studio_nodes
from .writer import id_number

MOVING_PICTURES = ("SEQUENCE", "MOVIE", "VIEWER")
# Scripts in these can change anything between frames.
FRAME_HANDLERS = (
    "frame_change_pre",
    "frame_change_post",
    "render_pre",
    "render_post",
    "render_write",
)
# Their edits show in the objects and materials that use them.
INDIRECT_TYPES = {"NODETREE", "CAMERA", "MESH", "ACTION"}


def _is_unanimated(ob: Object) -> bool:
    mesh = ob.data
    return ob.type == "MESH" and not (
        ob.modifiers
        or (ob.parent and ob.parent_type in ("ARMATURE", "LATTICE"))
        or (ob.parent and ob.parent.type == "CURVE")
        or mesh.shape_keys
        or mesh.animation_data
    )


def unanimated_sources() -> set[int]:
    """The objects whose geometry, and the images whose pixels, are the same in every frame."""
    if any(getattr(bpy.app.handlers, name) for name in FRAME_HANDLERS):
        return set()
    images = [image for image in bpy.data.images if image.source not in MOVING_PICTURES]
    return {id_number(owner) for owner in (*filter(_is_unanimated, bpy.data.objects), *images)}


@dataclass
class Noted:
    """Sets of `id_number`s: Blender's own references may be gone before they are used."""

    reshaped: set[int] = field(default_factory=set)
    placed: set[int] = field(default_factory=set)  # Objects that moved, and lights.
    shaded: set[int] = field(default_factory=set)  # Objects; often only their material has changed.
    shaders: set[int] = field(default_factory=set)
    images: set[int] = field(default_factory=set)
    in_scene: bool = False  # Its settings, what is hidden, or merely what is selected.
    may_reload: bool = False  # A picture's file may be new, which only the renderer can see.
    needs_walk: bool = False


def _among(owners: list[ID], numbers: set[int], depsgraph: Depsgraph) -> Iterator[ID]:
    for owner in owners if numbers else ():
        if owner.session_uid in numbers:
            yield owner.evaluated_get(depsgraph)


def _census(depsgraph: Depsgraph, space: SpaceView3D) -> object:
    """What the walk over the objects takes from the scene, at a small part of its cost."""
    scene, layer = depsgraph.scene, depsgraph.view_layer
    others = [
        owner and id_number(owner) for owner in (layer.material_override, scene.background_set)
    ]
    objects = [
        (
            ob.session_uid,
            ob.visible_get(view_layer=layer, viewport=space),
            ob.holdout_get(view_layer=layer),
            ob.indirect_only_get(view_layer=layer),
        )
        for ob in layer.objects
    ]
    return scene.cycles_curves.shape, others, objects


class Edits:
    """Follows the scene of one viewport."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._updates = Updates(path, warn)
        self.warn = self._updates.warn
        self._noted: Noted | None = Noted()
        self._view: View | None = None
        self._placements: Placements | None = None
        self._traits: dict[int, object] = {}
        self._census: object = None
        self._graph, self._frame = 0, 0.0

    def note(self, depsgraph: Depsgraph) -> None:
        """Blender lists its updates only during `view_update`."""
        noted = self._noted = self._noted or Noted()
        for update in depsgraph.updates:
            kind, number = update.id.id_type, id_number(update.id)
            noted.may_reload |= kind in ("MATERIAL", "LIGHT", "WORLD", "IMAGE")
            if kind == "OBJECT":
                if update.is_updated_geometry and update.id.type not in ("LIGHT", "CAMERA"):
                    noted.reshaped.add(number)
                    noted.needs_walk = True
                if update.is_updated_transform or update.is_updated_geometry:
                    noted.placed.add(number)
                if update.is_updated_shading:
                    noted.shaded.add(number)
            elif kind in ("MATERIAL", "LIGHT"):
                noted.shaders.add(number)
            elif kind == "IMAGE":
                noted.images.add(number)
            elif kind in ("SCENE", "WORLD"):
                noted.in_scene = True
            else:
                noted.needs_walk |= kind not in INDIRECT_TYPES

    def _forget(self, depsgraph: Depsgraph, noted: Noted) -> None:
        updates, frame = self._updates, depsgraph.scene_eval.frame_current_final
        if depsgraph.as_pointer() != self._graph:
            updates.forget_sources(lambda _: True)
        moving = [image for image in bpy.data.images if image.source in MOVING_PICTURES]
        stale = (
            noted.reshaped
            | noted.images
            | set(map(id_number, moving if frame != self._frame else []))
        )
        noted.needs_walk |= (depsgraph.as_pointer(), frame) != (self._graph, self._frame)
        self._graph, self._frame = depsgraph.as_pointer(), frame
        updates.forget_sources(stale.__contains__)
        updates.forget("settings")

    def _renew_shaders(self, depsgraph: Depsgraph, noted: Noted, shaders: Shaders) -> bool:
        """False if one now reads other attributes, which the geometry must then be given."""
        owners = [*bpy.data.materials, *bpy.data.lights]
        earlier = {number: self._updates.results(number) for number in noted.shaders}
        self._updates.forget_sources(noted.shaders.__contains__)
        is_enough = True
        for owner in _among(owners, noted.shaders, depsgraph):
            is_light = owner.id_type == "LIGHT"
            if before := earlier[id_number(owner)]:
                renew = shaders.light if is_light else shaders.material
                is_enough &= before == [self._updates.aside(renew, owner)]
            elif is_light:
                is_enough &= self._updates.aside(shaders.light, owner) == shaders.PLAIN_LIGHT
        return is_enough

    def _keep_traits(self, depsgraph: Depsgraph, noted: Noted) -> bool:
        """Blender flags an object alike for its own settings and for an edit of its material."""
        linking = Linking(depsgraph, self._updates) if noted.shaded else None
        are_kept = True
        for ob in _among(bpy.data.objects, noted.shaded, depsgraph):
            assert linking
            owners = [owner for owner in (ob, ob.data) if owner]
            properties = [(k, repr(_plain(v))) for owner in owners for k, v in owner.items()]
            materials = [slot.name for slot in ob.material_slots]
            traits = (ob.name, look_of(ob, linking), properties, materials)
            are_kept &= self._traits.get(id_number(ob)) == traits
            self._traits[id_number(ob)] = traits
        return are_kept

    def _move(self, depsgraph: Depsgraph, noted: Noted) -> bool:
        for ob in _among(bpy.data.objects, noted.placed, depsgraph):
            elements = self._placements.amend(ob) if self._placements else None
            if elements is None:
                return False
            for element in elements:
                self._updates.amend(element)
        return True

    def _shaders_read_the_scene(self) -> bool:
        shaders = (result for result in self._updates.results() if isinstance(result, Shader))
        prefix = f"{OBJECT_PREFIX}VIEW_LAYER"
        return any(name.startswith(prefix) for shader in shaders for name in shader.attributes)

    def _apply(self, depsgraph: Depsgraph, noted: Noted, shaders: Shaders) -> None:
        self._forget(depsgraph, noted)
        checks = [
            self._renew_shaders(depsgraph, noted, shaders),
            self._keep_traits(depsgraph, noted),
        ]
        is_simple = all(checks) and not noted.needs_walk and self._updates.is_whole("objects")
        if not (is_simple and self._move(depsgraph, noted)):
            self._updates.forget("objects")

    def write(self, depsgraph: Depsgraph, space: SpaceView3D, view: View) -> Path | None:
        """The update that the renderer needs, if any. It must have read the last one."""
        noted, self._noted = self._noted, None
        if not noted and view == self._view:
            return None
        if self._view and view.switches != self._view.switches:
            noted = noted or Noted()
            noted.needs_walk = True
        self._view, updates = view, self._updates
        shaders = Shaders(depsgraph, updates)
        if noted and noted.in_scene and not noted.needs_walk:
            is_same = self._census == _census(depsgraph, space)
            noted.needs_walk = not is_same or self._shaders_read_the_scene()

        def write_settings() -> None:
            sky = studio_nodes(studio) if (studio := view.switches.studio) else None
            for element in settings_elements(depsgraph, shaders, False, sky):
                updates.write(element)

        def walk() -> None:
            self._census = _census(depsgraph, space)
            self._placements = Placements(space, view.switches.shows_lights)
            Objects(depsgraph, updates, shaders, Motion([]), self._placements).write()

        with updates.update():
            if noted:
                self._apply(depsgraph, noted, shaders)
            updates.write(view.camera)
            updates.once("settings", None, write_settings)
            updates.once("objects", None, walk)
        return updates.path if updates.has_changed or (noted and noted.may_reload) else None


def _plain(value: object) -> object:
    """A custom property's value, where it is an array or a group."""
    convert = getattr(value, "to_list", None) or getattr(value, "to_dict", None)
    return convert() if convert else value

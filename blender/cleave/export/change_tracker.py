# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds out what must be read from Blender again, after an edit or for another frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import bpy
from bpy.types import ID, Depsgraph, Modifier, Object, ParticleSystem, SpaceView3D

from .attributes import OBJECT_PREFIX
from .compatibility import warn_of_missing_properties
from .culling import Culling, culling_of
from .linking import Linking
from .motion import Motion
from .object_index import ObjectIndex
from .object_settings import object_properties
from .objects import ObjectExporter
from .settings import settings_elements
from .shaders import Shader, ShaderExporter
from .texture_cache import cache_switches
from .update_writer import UpdateWriter
from .view import View, studio_nodes
from .writer import id_number

ANIMATED_IMAGES = ("SEQUENCE", "MOVIE", "VIEWER")
# Scripts in these can change anything between frames.
FRAME_HANDLERS = (
    "frame_change_pre",
    "frame_change_post",
    "render_pre",
    "render_post",
    "render_write",
)
# Their results depend only on their own settings and on the mesh that they are given.
SELF_CONTAINED_MODIFIERS = {
    "BEVEL",
    "EDGE_SPLIT",
    "SOLIDIFY",
    "SUBSURF",
    "TRIANGULATE",
    "WEIGHTED_NORMAL",
    "WELD",
}
# Their edits show in the objects and materials that use them.
INDIRECT_TYPES = {"NODETREE", "CAMERA", "MESH", "ACTION"}


def _is_still_hair(system: ParticleSystem) -> bool:
    settings = system.settings
    return (settings.type, settings.render_type) == ("HAIR", "PATH") and not (
        system.use_hair_dynamics
        or settings.animation_data
        or any(settings.texture_slots)
        or settings.effector_weights.collection
    )


def _is_still_modifier(modifier: Modifier, ob: Object, has_forces: bool) -> bool:
    """Given that none of its settings is animated."""
    if modifier.type == "PARTICLE_SYSTEM":  # Hair is worked out in the world's space.
        may_move = has_forces or ob.parent or ob.constraints or ob.rigid_body
        return not may_move and _is_still_hair(modifier.particle_system)
    if modifier.type == "MIRROR":
        return not modifier.mirror_object
    return modifier.type in SELF_CONTAINED_MODIFIERS


def _is_unanimated(ob: Object, has_forces: bool, has_scene_animation: bool) -> bool:
    mesh = ob.data
    if ob.type != "MESH" or mesh.shape_keys or mesh.animation_data:
        return False
    if ob.parent and (ob.parent_type in ("ARMATURE", "LATTICE") or ob.parent.type == "CURVE"):
        return False
    return not ob.modifiers or (
        not (ob.animation_data or has_scene_animation)
        and all(_is_still_modifier(modifier, ob, has_forces) for modifier in ob.modifiers)
    )


def unanimated_sources() -> set[int]:
    """The objects whose geometry, and the images whose pixels, are the same in every frame."""
    if any(getattr(bpy.app.handlers, name) for name in FRAME_HANDLERS):
        return set()
    images = [image for image in bpy.data.images if image.source not in ANIMATED_IMAGES]
    has_forces = any(ob.field and ob.field.type != "NONE" for ob in bpy.data.objects) or any(
        force and force.type != "NONE"
        for settings in bpy.data.particles
        for force in (settings.force_field_1, settings.force_field_2)
    )
    has_scene_animation = any(scene.animation_data for scene in bpy.data.scenes)  # Of Simplify.
    objects = [ob for ob in bpy.data.objects if _is_unanimated(ob, has_forces, has_scene_animation)]
    return {id_number(owner) for owner in (*objects, *images)}


@dataclass
class DirtySet:
    """Sets of `id_number`s: Blender's own references may be gone before they are used."""

    geometry: set[int] = field(default_factory=set)
    placed: set[int] = field(default_factory=set)  # Objects that moved, and lights.
    shaded: set[int] = field(default_factory=set)  # Objects; often only their material has changed.
    shaders: set[int] = field(default_factory=set)
    images: set[int] = field(default_factory=set)
    in_scene: bool = False  # Its settings, what is hidden, or merely what is selected.
    may_reload: bool = False  # An image's file may be new, which only the renderer can see.
    needs_traversal: bool = False


def _among(owners: list[ID], numbers: set[int], depsgraph: Depsgraph) -> Iterator[ID]:
    for owner in owners if numbers else ():
        if owner.session_uid in numbers:
            yield owner.evaluated_get(depsgraph)


def _visibility_key(depsgraph: Depsgraph, space: SpaceView3D) -> object:
    """Changes when the set of visible objects does, and costs far less than exporting them."""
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


class ChangeTracker:
    """Follows the scene of one viewport."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._updates = UpdateWriter(path, warn)
        self.warn = self._updates.warn
        self._dirty: DirtySet | None = DirtySet()
        self._cache_switches = (True, False)
        self._view: View | None = None
        self._object_index: ObjectIndex | None = None
        self._culling: Culling | None = None  # Of the last traversal.
        self._signatures: dict[int, object] = {}
        self._visibility_key: object = None
        self._graph, self._frame = 0, 0.0

    def note(self, depsgraph: Depsgraph) -> None:
        """Blender lists its updates only during `view_update`."""
        dirty = self._dirty = self._dirty or DirtySet()
        for update in depsgraph.updates:
            kind, number = update.id.id_type, id_number(update.id)
            dirty.may_reload |= kind in ("MATERIAL", "LIGHT", "WORLD", "IMAGE")
            if kind == "OBJECT":
                if update.is_updated_geometry and update.id.type not in ("LIGHT", "CAMERA"):
                    dirty.geometry.add(number)
                    dirty.needs_traversal = True
                if update.is_updated_transform or update.is_updated_geometry:
                    dirty.placed.add(number)
                if update.is_updated_shading:
                    dirty.shaded.add(number)
            elif kind in ("MATERIAL", "LIGHT"):
                dirty.shaders.add(number)
            elif kind == "IMAGE":
                dirty.images.add(number)
            elif kind in ("SCENE", "WORLD"):
                dirty.in_scene = True
            else:
                dirty.needs_traversal |= kind not in INDIRECT_TYPES

    def _forget(self, depsgraph: Depsgraph, dirty: DirtySet) -> None:
        updates, frame = self._updates, depsgraph.scene_eval.frame_current_final
        if depsgraph.as_pointer() != self._graph:
            updates.forget_sources(lambda _: True)
        moving = [image for image in bpy.data.images if image.source in ANIMATED_IMAGES]
        stale = (
            dirty.geometry
            | dirty.images
            | set(map(id_number, moving if frame != self._frame else []))
        )
        earlier, self._cache_switches = self._cache_switches, cache_switches(depsgraph.scene_eval)
        if earlier != self._cache_switches:  # They decide which files the images are read from.
            stale |= set(map(id_number, bpy.data.images))
        dirty.needs_traversal |= (depsgraph.as_pointer(), frame) != (self._graph, self._frame)
        self._graph, self._frame = depsgraph.as_pointer(), frame
        updates.forget_sources(stale.__contains__)
        updates.forget("settings")

    def _renew_shaders(
        self, depsgraph: Depsgraph, dirty: DirtySet, shaders: ShaderExporter
    ) -> bool:
        """False if one now reads other attributes, which the geometry must then be given."""
        owners = [*bpy.data.materials, *bpy.data.lights]
        earlier = {number: self._updates.results(number) for number in dirty.shaders}
        self._updates.forget_sources(dirty.shaders.__contains__)
        is_enough = True
        for owner in _among(owners, dirty.shaders, depsgraph):
            is_light = owner.id_type == "LIGHT"
            if before := earlier[id_number(owner)]:
                renew = shaders.light if is_light else shaders.material
                is_enough &= before == [self._updates.refresh(renew, owner)]
            elif is_light:
                is_enough &= self._updates.refresh(shaders.light, owner) == shaders.PLAIN_LIGHT
        return is_enough

    def _settings_unchanged(self, depsgraph: Depsgraph, dirty: DirtySet) -> bool:
        """Blender flags an object alike for its own settings and for an edit of its material."""
        linking = Linking(depsgraph, self._updates) if dirty.shaded else None
        are_unchanged = True
        for ob in _among(bpy.data.objects, dirty.shaded, depsgraph):
            assert linking
            owners = [owner for owner in (ob, ob.data) if owner]
            properties = [(k, repr(_plain(v))) for owner in owners for k, v in owner.items()]
            materials = [slot.name for slot in ob.material_slots]
            signature = (ob.name, object_properties(ob, linking), properties, materials)
            are_unchanged &= self._signatures.get(id_number(ob)) == signature
            self._signatures[id_number(ob)] = signature
        return are_unchanged

    def _move(self, depsgraph: Depsgraph, dirty: DirtySet) -> bool:
        for ob in _among(bpy.data.objects, dirty.placed, depsgraph):
            elements = self._object_index.amend(ob) if self._object_index else None
            if elements is None:
                return False
            for element in elements:
                self._updates.amend(element)
        return True

    def _shaders_read_the_scene(self) -> bool:
        shaders = (result for result in self._updates.results() if isinstance(result, Shader))
        prefix = f"{OBJECT_PREFIX}VIEW_LAYER"
        return any(name.startswith(prefix) for shader in shaders for name in shader.attributes)

    def _apply(self, depsgraph: Depsgraph, dirty: DirtySet, shaders: ShaderExporter) -> None:
        self._forget(depsgraph, dirty)
        checks = [
            self._renew_shaders(depsgraph, dirty, shaders),
            self._settings_unchanged(depsgraph, dirty),
        ]
        is_simple = all(checks) and not dirty.needs_traversal and self._updates.is_cached("objects")
        if not (is_simple and self._move(depsgraph, dirty)):
            self._updates.forget("objects")

    def write(self, depsgraph: Depsgraph, space: SpaceView3D, view: View) -> Path | None:
        """The update that the renderer needs, if any. It must have read the last one."""
        dirty, self._dirty = self._dirty, None
        if not dirty and view == self._view:
            return None
        if self._view and view.switches != self._view.switches:
            dirty = dirty or DirtySet()
            dirty.needs_traversal = True
        self._view, updates = view, self._updates
        shaders = ShaderExporter(depsgraph, updates)
        if dirty:  # As in Cycles, objects are culled anew at an edit, and not as the view moves.
            earlier, self._culling = self._culling, culling_of(depsgraph.scene_eval, view.frustum)
            dirty.needs_traversal |= self._culling != earlier or bool(earlier and dirty.placed)
        if dirty and dirty.in_scene and not dirty.needs_traversal:
            is_same = self._visibility_key == _visibility_key(depsgraph, space)
            dirty.needs_traversal = not is_same or self._shaders_read_the_scene()

        def write_settings() -> None:
            sky = studio_nodes(studio) if (studio := view.switches.studio) else None
            for element in settings_elements(depsgraph, shaders, False, sky):
                updates.write(element)

        def write_objects() -> None:
            self._visibility_key = _visibility_key(depsgraph, space)
            self._object_index = ObjectIndex(space, view.switches.shows_lights)
            objects = ObjectExporter(depsgraph, updates, shaders, Motion([]), self._object_index)
            objects.shows_uv = view.switches.shown_pass == "UV"
            objects.write(self._culling)

        with updates.update():
            if dirty:
                self._apply(depsgraph, dirty, shaders)
            updates.write(view.camera)
            updates.cached("settings", None, write_settings)
            updates.cached("objects", None, write_objects)
        warn_of_missing_properties(self.warn)
        return updates.path if updates.has_changed or (dirty and dirty.may_reload) else None


def _plain(value: object) -> object:
    """A custom property's value, where it is an array or a group."""
    convert = getattr(value, "to_list", None) or getattr(value, "to_dict", None)
    return convert() if convert else value

# SPDX-License-Identifier: GPL-3.0-or-later
"""An object's own settings, and how those of its instancer bear on them."""

from operator import attrgetter
from typing import NamedTuple

from bpy.types import Object, ViewLayer

from .lights import RAYS, visibility_mask
from .linking import Linking, Links
from .writer import Settings

# Blender 4.5 moved these from the Cycles add-on's settings to the object's own.
_terminator = (
    attrgetter("shadow_terminator_shading_offset", "shadow_terminator_geometry_offset")
    if "shadow_terminator_shading_offset" in Object.bl_rna.properties
    else attrgetter("cycles.shadow_terminator_offset", "cycles.shadow_terminator_geometry_offset")
)
_rays = attrgetter(*(f"visible_{ray}" for ray in RAYS))


class Look(NamedTuple):
    """It can be hashed, so that objects which are set alike are written together."""

    rays: tuple[bool, ...]
    is_catcher: bool
    is_holdout: bool
    light_group: str
    color: tuple[float, ...]
    pass_index: int
    terminator: tuple[float, float]
    ao_distance: float
    casts_caustics: bool
    links: Links
    is_baked: bool = False


class Owner(NamedTuple):
    """An instancer, or an object that stands for itself, with what the view layer says of it."""

    look: Look
    is_holdout: bool
    is_indirect_only: bool


def look_of(ob: Object, linking: Linking) -> Look:
    cycles = ob.cycles
    return Look(
        _rays(ob),
        ob.is_shadow_catcher,
        ob.is_holdout,
        ob.lightgroup,
        ob.color[:],
        ob.pass_index,
        _terminator(ob),
        cycles.ao_distance,
        cycles.is_caustics_caster,
        linking.of(ob),
    )


def owner_of(ob: Object, look: Look, view_layer: ViewLayer) -> Owner:
    original = ob.original
    return Owner(
        look,
        original.holdout_get(view_layer=view_layer),
        original.indirect_only_get(view_layer=view_layer),
    )


def asset_name(ob: Object) -> str:
    while parent := ob.parent:
        ob = parent
    return str(ob.name)


def _links(look: Look, owner: Owner) -> Links:
    pairs = zip(look.links, owner.look.links, strict=True)
    return Links(*(theirs if own is None else own for own, theirs in pairs))


def emitter_settings(look: Look, owner: Owner) -> Settings:
    """What lights have too."""
    visibility = visibility_mask(look.rays) & visibility_mask(owner.look.rays)
    links = _links(look, owner)
    return {
        "visibility": visibility & ~RAYS["camera"] if owner.is_indirect_only else visibility,
        "is_shadow_catcher": look.is_catcher or owner.look.is_catcher,
        "lightgroup": look.light_group or owner.look.light_group or None,
        "light_set_membership": links.lit_sets,
        "shadow_set_membership": links.blocking_sets,
    }


def object_settings(look: Look, owner: Owner) -> Settings:
    links = _links(look, owner)
    return emitter_settings(look, owner) | {
        "color": owner.look.color[:3],
        "alpha": owner.look.color[3],
        "pass_id": look.pass_index,
        "use_holdout": look.is_holdout or owner.look.is_holdout or owner.is_holdout,
        "shadow_terminator_shading_offset": look.terminator[0],
        "shadow_terminator_geometry_offset": look.terminator[1],
        "ao_distance": look.ao_distance or owner.look.ao_distance,
        "is_caustics_caster": look.casts_caustics or None,
        "is_bake_target": look.is_baked or None,
        "receiver_light_set": links.receiver_set,
        "blocker_shadow_set": links.blocker_set,
    }

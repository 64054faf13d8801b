# SPDX-License-Identifier: GPL-3.0-or-later
"""An object's own settings, and how those of its instancer bear on them."""

from operator import attrgetter
from typing import NamedTuple

from bpy.types import Object, ViewLayer

from .compatibility import has_property
from .lights import RAYS, visibility_mask
from .linking import Linking, Links
from .writer import Settings

# Blender 4.5 moved these from the Cycles add-on's settings to the object's own.
_terminator = (
    attrgetter("shadow_terminator_shading_offset", "shadow_terminator_geometry_offset")
    if has_property(Object, "shadow_terminator_shading_offset")
    else attrgetter("cycles.shadow_terminator_offset", "cycles.shadow_terminator_geometry_offset")
)
_rays = attrgetter(*(f"visible_{ray}" for ray in RAYS))


class ObjectProperties(NamedTuple):
    """It can be hashed, so that objects which are set alike are written together."""

    rays: tuple[bool, ...]
    is_catcher: bool
    is_holdout: bool
    light_group: str
    color: tuple[float, ...]
    pass_index: int
    terminator: tuple[float, float]
    ao_distance: float
    is_caustics_caster: bool
    is_caustics_receiver: bool
    links: Links
    is_baked: bool = False


class Owner(NamedTuple):
    """An instancer, or an object that stands for itself, with what the view layer says of it."""

    props: ObjectProperties
    is_holdout: bool
    is_indirect_only: bool


def object_properties(ob: Object, linking: Linking) -> ObjectProperties:
    cycles = ob.cycles
    return ObjectProperties(
        _rays(ob),
        ob.is_shadow_catcher,
        ob.is_holdout,
        ob.lightgroup,
        ob.color[:],
        ob.pass_index,
        _terminator(ob),
        cycles.ao_distance,
        cycles.is_caustics_caster,
        cycles.is_caustics_receiver,
        linking.of(ob),
    )


def owner_of(ob: Object, props: ObjectProperties, view_layer: ViewLayer) -> Owner:
    """A holdout must be seen to cut its hole, so that wins over Indirect Only."""
    original = ob.original
    is_holdout = props.is_holdout or original.holdout_get(view_layer=view_layer)
    is_indirect_only = not is_holdout and original.indirect_only_get(view_layer=view_layer)
    return Owner(props, is_holdout, is_indirect_only)


def asset_name(ob: Object) -> str:
    while parent := ob.parent:
        ob = parent
    return str(ob.name)


def _links(props: ObjectProperties, owner: Owner) -> Links:
    pairs = zip(props.links, owner.props.links, strict=True)
    return Links(*(theirs if own is None else own for own, theirs in pairs))


def emitter_settings(props: ObjectProperties, owner: Owner) -> Settings:
    """What lights have too."""
    visibility = visibility_mask(props.rays) & visibility_mask(owner.props.rays)
    links = _links(props, owner)
    return {
        "visibility": visibility & ~RAYS["camera"] if owner.is_indirect_only else visibility,
        "is_shadow_catcher": props.is_catcher or owner.props.is_catcher,
        "lightgroup": props.light_group or owner.props.light_group or None,
        "light_set_membership": links.lit_sets,
        "shadow_set_membership": links.blocking_sets,
    }


def object_settings(props: ObjectProperties, owner: Owner) -> Settings:
    links = _links(props, owner)
    return emitter_settings(props, owner) | {
        "color": owner.props.color[:3],
        "alpha": owner.props.color[3],
        "pass_id": props.pass_index,
        "use_holdout": props.is_holdout or owner.is_holdout,
        "shadow_terminator_shading_offset": props.terminator[0],
        "shadow_terminator_geometry_offset": props.terminator[1],
        "ao_distance": props.ao_distance or owner.props.ao_distance,
        "is_caustics_caster": props.is_caustics_caster or None,
        "is_caustics_receiver": props.is_caustics_receiver or None,
        "is_bake_target": props.is_baked or None,
        "receiver_light_set": links.receiver_set,
        "blocker_shadow_set": links.blocker_set,
    }

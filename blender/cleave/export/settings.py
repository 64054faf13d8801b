# SPDX-License-Identifier: GPL-3.0-or-later
"""Exports the integrator, film and background from the scene's own Cycles settings."""

from collections.abc import Iterator

from bpy.types import Depsgraph, ViewLayer, World

from .camera import has_pixel_jitter
from .color_spaces import working_space_settings
from .compatibility import optional_property
from .lights import world_visibility
from .shaders import ShaderExporter
from .texture_cache import cache_mode
from .writer import Element, Settings

# Each setting's name in Cleave, and its name in scene.cycles where that differs.
INTEGRATOR = {
    "min_bounce": "min_light_bounces",
    "max_bounce": "max_bounces",
    "max_diffuse_bounce": "diffuse_bounces",
    "max_glossy_bounce": "glossy_bounces",
    "max_transmission_bounce": "transmission_bounces",
    "max_volume_bounce": "volume_bounces",
    "transparent_min_bounce": "min_transparent_bounces",
    "transparent_max_bounce": "transparent_max_bounces",
    "volume_ray_marching": "volume_biased",
    "filter_glossy": "blur_glossy",
    "sample_subset_offset": "sample_offset",
    "adaptive_min_samples": "",
    "adaptive_threshold": "",
    "caustics_reflective": "",
    "caustics_refractive": "",
    "direct_light_sampling_type": "",
    "light_sampling_threshold": "",
    "sample_clamp_direct": "",
    "sample_clamp_indirect": "",
    "sample_subset_length": "",
    "use_adaptive_sampling": "",
    "use_light_tree": "",
    "use_sample_subset": "",
    "volume_max_steps": "",
    "volume_step_rate": "",
}
IN_VIEWPORT = {
    "adaptive_min_samples": "preview_adaptive_min_samples",
    "adaptive_threshold": "preview_adaptive_threshold",
    "use_adaptive_sampling": "use_preview_adaptive_sampling",
}
ENDLESS_SAMPLES = 2**24
MIST_POWERS = {"QUADRATIC": 2.0, "LINEAR": 1.0, "INVERSE_QUADRATIC": 0.5}


def _world(depsgraph: Depsgraph) -> World | None:
    return (
        optional_property(depsgraph.view_layer_eval, "world_override") or depsgraph.scene_eval.world
    )


def _samples(depsgraph: Depsgraph) -> int:
    cycles, own = depsgraph.scene_eval.cycles, depsgraph.view_layer_eval.samples
    if depsgraph.mode == "VIEWPORT":
        return int(cycles.preview_samples or ENDLESS_SAMPLES)
    if not own or cycles.use_layer_samples == "IGNORE":
        return int(cycles.samples)
    return int(min(own, cycles.samples) if cycles.use_layer_samples == "BOUNDED" else own)


def _textures(depsgraph: Depsgraph) -> Settings:
    scene, ending = depsgraph.scene_eval, "" if depsgraph.mode == "VIEWPORT" else "_render"
    limit = getattr(scene.cycles, f"texture_limit{ending}") if scene.render.use_simplify else "OFF"
    resolution = optional_property(scene.cycles, f"texture_resolution{ending}", 1)
    return {
        "texture_cache": cache_mode(scene),
        "texture_limit": 0 if limit == "OFF" else int(limit),
        "texture_resolution": resolution if scene.render.use_simplify and resolution < 1 else 0,
    }


def _integrator(depsgraph: Depsgraph, has_motion: bool) -> Settings:
    scene, world = depsgraph.scene_eval, _world(depsgraph)
    cycles, is_viewport = scene.cycles, depsgraph.mode == "VIEWPORT"
    names = INTEGRATOR | IN_VIEWPORT if is_viewport else INTEGRATOR
    settings = {ours: optional_property(cycles, theirs or ours) for ours, theirs in names.items()}
    if is_viewport:
        settings = {name: value for name, value in settings.items() if "subset" not in name}
    frame_seed = scene.frame_current * 1_000_003 if cycles.use_animated_seed else 0
    settings["seed"] = (cycles.seed + frame_seed) % 2**31
    if world:
        settings["ao_distance"] = world.light_settings.distance
    if world and cycles.use_fast_gi and cycles.fast_gi_method == "REPLACE":
        settings["ao_bounces"] = cycles.ao_bounces if is_viewport else cycles.ao_bounces_render
        settings["ao_factor"] = world.light_settings.ao_factor
    elif world and cycles.use_fast_gi:
        settings["ao_additive_factor"] = world.light_settings.ao_factor
    settings |= _textures(depsgraph)
    return settings | {"aa_samples": _samples(depsgraph), "motion_blur": has_motion}


def cryptomatte_layers(view_layer: ViewLayer) -> int:
    """Each layer holds two of a pixel's ranks."""
    return int(view_layer.pass_cryptomatte_depth + 1) // 2


def _film(depsgraph: Depsgraph) -> Settings:
    cycles, world = depsgraph.scene_eval.cycles, _world(depsgraph)
    settings = {
        "exposure": cycles.film_exposure,
        "filter_type": cycles.pixel_filter_type,
        "filter_width": 1.0 if cycles.pixel_filter_type == "BOX" else cycles.filter_width,
        "pass_alpha_threshold": depsgraph.view_layer_eval.pass_alpha_threshold,
        "cryptomatte_depth": cryptomatte_layers(depsgraph.view_layer_eval),
        "use_approximate_shadow_catcher": depsgraph.mode == "VIEWPORT"
        or not depsgraph.view_layer.cycles.use_pass_shadow_catcher,
    }
    layer = depsgraph.view_layer.cycles
    if not optional_property(layer, "denoising_pass_follow_reflections", True):
        settings["guides_at_first_surface"] = True
    if not optional_property(layer, "denoising_pass_use_albedo_roughness_weighting", True):
        settings["guides_by_lobe_type"] = True
    if has_pixel_jitter(depsgraph.scene_eval):
        settings["filter_width"] = 0.0
    if world:
        mist = world.mist_settings
        settings["mist_start"], settings["mist_depth"] = mist.start, mist.depth
        settings["mist_falloff"] = MIST_POWERS[mist.falloff]
    return settings | working_space_settings()


def _world_light(settings: Settings) -> Element:
    light = Element("light", {"light_type": "background"} | settings)
    return Element("state", {"shader": "default_background"}, [light])


def _background(
    depsgraph: Depsgraph, shaders: ShaderExporter, sky: list[Element] | None
) -> Iterator[Element]:
    scene, world = depsgraph.scene_eval, _world(depsgraph)
    settings = {
        "transparent": scene.render.film_transparent,
        "transparent_glass": scene.render.film_transparent and scene.cycles.film_transparent_glass,
        "transparent_roughness_threshold": scene.cycles.film_transparent_roughness,
        "use_shader": depsgraph.view_layer_eval.use_sky,
    }
    if sky or not world:
        yield Element("background", settings, sky or [])
        yield from [_world_light({"use_mis": True})] if sky else []
        return
    settings["visibility"] = world_visibility(world.cycles_visibility)
    settings["lightgroup"] = world.lightgroup or None
    yield Element("background", settings, shaders.world_nodes(world))
    light = {
        "use_mis": world.cycles.sampling_method != "NONE",
        "max_bounces": world.cycles.max_bounces,
        "cast_shadow": optional_property(world.cycles, "use_shadows", True),
        "use_caustics": world.cycles.is_caustics_light or None,
    }
    yield _world_light(light)


def settings_elements(
    depsgraph: Depsgraph,
    shaders: ShaderExporter,
    has_motion: bool,
    sky: list[Element] | None = None,
) -> Iterator[Element]:
    """`sky` gives nodes that stand in for the world."""
    scene = depsgraph.scene_eval
    frame = scene.frame_current_final
    yield Element(
        "time", {"frame": frame, "seconds": frame * scene.render.fps_base / scene.render.fps}
    )
    yield Element("integrator", _integrator(depsgraph, has_motion))
    yield Element("film", _film(depsgraph))
    yield from _background(depsgraph, shaders, sky)

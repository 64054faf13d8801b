/* The tables of Cycles' older names and of the settings that Cleave ignores. */
#include "formats/xml/legacy.h"

#include <string.h>

static const struct {
    const char *kind, *former, *name; /* A NULL kind stands for any. */
} LEGACY_FIELDS[] = {
    {"integrator", "samples", "aa_samples"},
    {"camera", "type", "camera_type"},
    {"camera", "full_width", "width"},
    {"camera", "full_height", "height"},
    {"light", "type", "light_type"},
    {"light", "spot_angle", "angle"},
    {"light", "spot_smooth", "smooth"},
    {"light", "round", "ellipse"},
    {"principled_bsdf", "transmission", "transmission_weight"},
    {"principled_bsdf", "clearcoat", "coat_weight"},
    {"principled_bsdf", "coat", "coat_weight"},
    {"principled_bsdf", "clearcoat_roughness", "coat_roughness"},
    {"principled_bsdf", "clearcoat_normal", "coat_normal"},
    {"principled_bsdf", "specular", "specular_ior_level"},
    {"principled_bsdf", "sheen", "sheen_weight"},
    {"principled_bsdf", "subsurface", "subsurface_weight"},
    {"principled_bsdf", "emission", "emission_color"},
    {"sheen_bsdf", "sigma", "roughness"},
    {"subsurface_scattering", "falloff", "method"},
    {"sky_texture", "dust_density", "aerosol_density"},
    {"voronoi_texture", "fac", "distance"},
    {"hair_info", "random", "index"},
    {"combine_color", "image", "color"},
    {"separate_color", "image", "color"},
    {NULL, "h", "r"},
    {NULL, "s", "g"},
    {NULL, "v", "b"},
    {NULL, "src", "filename"},
    {NULL, "color_space", "colorspace"},
    {NULL, "type", "sky_type"},
    {NULL, "type", "gradient_type"},
    {NULL, "type", "wave_type"},
    {NULL, "type", "mapping_type"},
    {NULL, "type", "mix_type"},
    {NULL, "type", "math_type"},
    {NULL, "type", "range_type"},
    {NULL, "type", "clamp_type"},
    {NULL, "type", "rotate_type"},
    {NULL, "type", "transform_type"},
};

static const struct {
    const char *field, *former, *value;
} LEGACY_VALUES[] = {
    {"camera_type", "orthographic", "orthograph"},
    {"light_type", "distant", "sun"},
    {"distribution", "sharp", "ggx"},
    {"distribution", "multiscatter_ggx", "multi_ggx"},
    {"subsurface_method", "random_walk_fixed_radius", "random_walk"},
    {"method", "random_walk_fixed_radius", "random_walk"},
    {"sky_type", "nishita", "single_scattering"},
    {"sky_type", "nishita_improved", "single_scattering"},
    {"extension", "repeat", "periodic"},
    {"extension", "extend", "clamp"},
    {"extension", "clip", "black"},
    {"colorspace", "color", "auto"},
    {"colorspace", "none", "data"},
    {"colorspace", "__builtin_raw", "data"},
    {"colorspace", "__builtin_srgb", "scene_linear_srgb"},
};

static const LegacyNode LEGACY_NODES[] = {
    {"background_shader", "background", NULL, NULL},
    {"anisotropic_bsdf", "glossy_bsdf", NULL, NULL},
    {"velvet_bsdf", "sheen_bsdf", "distribution", "ashikhmin"},
    {"separate_rgb", "separate_color", NULL, NULL},
    {"combine_rgb", "combine_color", NULL, NULL},
    {"separate_hsv", "separate_color", "color_type", "hsv"},
    {"combine_hsv", "combine_color", "color_type", "hsv"},
};

/* A name that ends in '*' covers all that start so. `neutral` is the one value that is accepted in
 * silence, or NULL when no value changes the converged picture. */
static const struct {
    const char *kind, *name, *neutral;
} UNUSED_SETTINGS[] = {
    {"integrator", "sampling_pattern", NULL},
    {"integrator", "scrambling_distance", NULL},
    {"integrator", "use_guiding*", NULL},
    {"integrator", "guiding_*", NULL},
    {"integrator", "use_surface_guiding", NULL},
    {"integrator", "use_volume_guiding", NULL},
    {"integrator", "surface_guiding_probability", NULL},
    {"integrator", "volume_guiding_probability", NULL},
    {"integrator", "deterministic_guiding", NULL},
    {"integrator", "use_denoise_pass_*", NULL},
    {"integrator", "denoise*", NULL},
    {"integrator", "use_denoise", "false"},
    {"integrator", "use_pixel_jitter", "false"},
    {"integrator", "use_custom_pixel_jitter_sample", "false"},
    {"integrator", "custom_pixel_jitter_sample", NULL},
    {"integrator", "method", NULL},
    {"integrator", "branched", NULL},
    {"integrator", "sample_all_lights_*", NULL},
    {"integrator", "transparent_shadows", "true"},
    {"film", "show_active_pixels", "false"},
    {"camera", "use_spherical_stereo", NULL},
    {"camera", "viewport_camera_border*", NULL},
    {"background", "shader", "default_background"},
    {"light", "average_radiance", NULL},
    {"light", "samples", NULL},
    {"object", "hide_on_missing_motion", "false"},
    {"object", "particle_system", ""},
    {"object", "particle_index", NULL},
    {"shader", "use_mis", NULL},
    {"shader", "heterogeneous_volume", NULL},
};

const Field *legacy_field(const char *kind, FieldTable table, const char *name)
{
    const Field *field = field_find(table, name);
    for (size_t i = 0; !field && i < COUNT_OF(LEGACY_FIELDS); i++) {
        if ((!LEGACY_FIELDS[i].kind || name_equals(LEGACY_FIELDS[i].kind, kind)) &&
            name_equals(LEGACY_FIELDS[i].former, name)) {
            field = field_find(table, LEGACY_FIELDS[i].name);
        }
    }
    return field;
}

const char *legacy_value(const char *field, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(LEGACY_VALUES); i++) {
        if (strcmp(LEGACY_VALUES[i].field, field) == 0 &&
            name_equals(LEGACY_VALUES[i].former, text)) {
            return LEGACY_VALUES[i].value;
        }
    }
    return text;
}

const LegacyNode *legacy_node(const char *former)
{
    for (size_t i = 0; i < COUNT_OF(LEGACY_NODES); i++) {
        if (name_equals(LEGACY_NODES[i].former, former)) {
            return &LEGACY_NODES[i];
        }
    }
    return NULL;
}

static bool covers(const char *pattern, const char *name)
{
    const size_t length = strcspn(pattern, "*");
    return pattern[length] ? strncmp(pattern, name, length) == 0 : name_equals(pattern, name);
}

static bool is_neutral(const char *neutral, const char *text)
{
    return !neutral || name_equals(neutral, text) ||
           name_equals(neutral, strcmp(text, "0") == 0   ? "false"
                                : strcmp(text, "1") == 0 ? "true"
                                                         : text);
}

bool take_unused_settings(XmlReader *reader, XmlElement *element, const char *kind)
{
    for (size_t i = 0; i < element->count; i++) {
        const char *name = element->attributes[2 * i];
        const char *text = element->attributes[2 * i + 1];
        for (size_t j = 0; !element->taken[i] && j < COUNT_OF(UNUSED_SETTINGS); j++) {
            element->taken[i] =
                strcmp(UNUSED_SETTINGS[j].kind, kind) == 0 && covers(UNUSED_SETTINGS[j].name, name);
            if (element->taken[i] && !is_neutral(UNUSED_SETTINGS[j].neutral, text) &&
                !reader_warn(reader, "%s=\"%.60s\" on <%s> is not supported, and is ignored", name,
                             text, kind)) {
                return false;
            }
        }
    }
    return true;
}

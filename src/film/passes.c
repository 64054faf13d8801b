/* The table of passes, the parsing of their names, and the layout of a film's pixel. */
#include "film/passes.h"

#include "base/memory.h"
#include "kernel/data/features.h"

#include <stdio.h>
#include <string.h>

#define STEPS FEATURE_DEBUG_PASSES
#define GUIDE FEATURE_DATA_PASSES
#define DATA (GUIDE | FEATURE_SURFACE_PASSES)
#define LIGHT FEATURE_LIGHT_PASSES
#define SHADED (DATA | FEATURE_SHADED_PASSES)
#define MATTE (DATA | FEATURE_CRYPTOMATTE)

/* Checkpoints store sets of these by index, so new ones go at the end. */
static const PassType pass_types[] = {
    {"combined", "Combined", "RGBA", RULE_COMBINED, PASS_COMBINED, 0, NULL},
    {"sample_count", "Debug Sample Count", "X", RULE_SAMPLES, NONE, 0, NULL},
    {"bvh_steps", "bvh_steps", "X", RULE_COUNT, PASS_BVH_STEPS, STEPS, NULL},
    {"triangle_tests", "triangle_tests", "X", RULE_COUNT, PASS_TRIANGLE_TESTS, STEPS, NULL},
    {"instances_entered", "instances_entered", "X", RULE_COUNT, PASS_INSTANCES_ENTERED, STEPS,
     NULL},
    {"bounces", "bounces", "X", RULE_COUNT, PASS_BOUNCES, STEPS, NULL},
    {"depth", "Depth", "Z", RULE_FIRST, PASS_DEPTH, DATA, NULL},
    {"mist", "Mist", "Z", RULE_DATA, PASS_MIST, DATA, NULL},
    {"position", "Position", "XYZ", RULE_FIRST, PASS_POSITION, DATA, NULL},
    {"normal", "Normal", "XYZ", RULE_DATA, PASS_NORMAL, DATA, NULL},
    {"roughness", "Roughness", "X", RULE_DATA, PASS_ROUGHNESS, DATA, NULL},
    {"uv", "UV", "UVA", RULE_DATA, PASS_UV, DATA, NULL},
    {"vector", "Vector", "XYZW", RULE_FIRST, PASS_MOTION, DATA, NULL},
    {"object_index", "Object Index", "X", RULE_FIRST, PASS_OBJECT_INDEX, DATA, NULL},
    {"material_index", "Material Index", "X", RULE_FIRST, PASS_MATERIAL_INDEX, DATA, NULL},
    {"diffuse_direct", "Diffuse Direct", "RGB", RULE_LIGHT, PASS_DIFFUSE_DIRECT, LIGHT,
     "diffuse_color"},
    {"diffuse_indirect", "Diffuse Indirect", "RGB", RULE_LIGHT, PASS_DIFFUSE_INDIRECT, LIGHT,
     "diffuse_color"},
    {"diffuse_color", "Diffuse Color", "RGB", RULE_COLOR, PASS_DIFFUSE_COLOR, DATA, NULL},
    {"glossy_direct", "Glossy Direct", "RGB", RULE_LIGHT, PASS_GLOSSY_DIRECT, LIGHT,
     "glossy_color"},
    {"glossy_indirect", "Glossy Indirect", "RGB", RULE_LIGHT, PASS_GLOSSY_INDIRECT, LIGHT,
     "glossy_color"},
    {"glossy_color", "Glossy Color", "RGB", RULE_COLOR, PASS_GLOSSY_COLOR, DATA, NULL},
    {"transmission_direct", "Transmission Direct", "RGB", RULE_LIGHT, PASS_TRANSMISSION_DIRECT,
     LIGHT, "transmission_color"},
    {"transmission_indirect", "Transmission Indirect", "RGB", RULE_LIGHT,
     PASS_TRANSMISSION_INDIRECT, LIGHT, "transmission_color"},
    {"transmission_color", "Transmission Color", "RGB", RULE_COLOR, PASS_TRANSMISSION_COLOR, DATA,
     NULL},
    {"volume_direct", "Volume Direct", "RGB", RULE_LIGHT, PASS_VOLUME_DIRECT, LIGHT, NULL},
    {"volume_indirect", "Volume Indirect", "RGB", RULE_LIGHT, PASS_VOLUME_INDIRECT, LIGHT, NULL},
    {"emission", "Emission", "RGB", RULE_LIGHT, PASS_EMISSION, LIGHT, NULL},
    {"environment", "Environment", "RGB", RULE_LIGHT, PASS_ENVIRONMENT, LIGHT, NULL},
    {"ambient_occlusion", "Ambient Occlusion", "RGB", RULE_COLOR, PASS_OCCLUSION, SHADED, NULL},
    {"denoising_albedo", "Denoising Albedo", "RGB", RULE_COLOR, PASS_GUIDE_ALBEDO, GUIDE, NULL},
    {"denoising_normal", "Denoising Normal", "XYZ", RULE_DATA, PASS_GUIDE_NORMAL, GUIDE, NULL},
    {"light_groups", "Light Groups", "RGB", RULE_LIGHT, PASS_LIGHT_GROUPS, LIGHT, NULL},
    {"aovs", "Shader AOVs", "RGBA", RULE_COLOR, PASS_AOVS, SHADED, NULL},
    {"cryptomatte_object", "CryptoObject", "rgba", RULE_CRYPTOMATTE, PASS_MATTE_OBJECT, MATTE,
     NULL},
    {"cryptomatte_material", "CryptoMaterial", "rgba", RULE_CRYPTOMATTE, PASS_MATTE_MATERIAL, MATTE,
     NULL},
    {"cryptomatte_asset", "CryptoAsset", "rgba", RULE_CRYPTOMATTE, PASS_MATTE_ASSET, MATTE, NULL},
    {"shadow_catcher", "Shadow Catcher", "RGB", RULE_CATCHER, NONE, 0, NULL},
    {"denoising_specular_albedo", "Denoising Specular Albedo", "RGB", RULE_COLOR,
     PASS_GUIDE_SPECULAR, DATA, NULL},
    {"denoising_roughness", "Denoising Roughness", "X", RULE_DATA, PASS_GUIDE_ROUGHNESS, DATA,
     NULL},
    {"denoising_depth", "Denoising Depth", "Z", RULE_DATA, PASS_GUIDE_DEPTH, DATA, NULL},
    {"volume_scatter", "Volume Scatter", "RGB", RULE_COLOR, PASS_VOLUME_SCATTER, LIGHT, NULL},
    {"volume_transmit", "Volume Transmit", "RGB", RULE_COLOR, PASS_VOLUME_TRANSMIT, LIGHT, NULL},
    {"volume_majorant", "Volume Majorant", "Z", RULE_DATA, PASS_VOLUME_MAJORANT, STEPS, NULL},
    {"render_time", "Render Time", "X", RULE_TOTAL, PASS_RENDER_TIME, 0, NULL},
};
_Static_assert(COUNT_OF(pass_types) <= 64, "a PassSet has 64 bits");

#define SUMS_OF_PASS(name, sums) sums,
static const uint32_t sums_of_pass[PASS_COUNT] = {FILM_PASSES(SUMS_OF_PASS)};

const PassType *pass_type(size_t index)
{
    return index < COUNT_OF(pass_types) ? &pass_types[index] : NULL;
}

const PassType *pass_type_by_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        if (strcmp(name, pass_types[i].name) == 0) {
            return &pass_types[i];
        }
    }
    return NULL;
}

const PassType *pass_type_by_key(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        if (pass_names_match(key, pass_types[i].key)) {
            return &pass_types[i];
        }
    }
    return NULL;
}

uint32_t pass_sum_count(uint32_t pass)
{
    return sums_of_pass[pass];
}

bool passes_have(PassSet set, uint32_t pass)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        found |= (set >> i & 1) && pass_types[i].sums == pass;
    }
    return found;
}

/* Not tolower, which depends on the locale. */
static int plain_letter(char letter)
{
    if (letter == ' ' || letter == '-') {
        return '_';
    }
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool pass_names_match(const char *a, const char *b)
{
    while (*a && plain_letter(*a) == plain_letter(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

/* Other names for passes, and names for several at once. */
static const char *expansion_of(const char *name)
{
    static const char *const names[][2] = {
        {"z", "depth"},
        {"motion", "vector"},
        {"ao", "ambient_occlusion"},
        {"albedo", "denoising_albedo"},
        {"diffuse", "diffuse_direct,diffuse_indirect"},
        {"glossy", "glossy_direct,glossy_indirect"},
        {"transmission", "transmission_direct,transmission_indirect"},
        {"volume", "volume_direct,volume_indirect"},
        {"light", "diffuse,glossy,transmission,volume,emission,environment"},
        {"cryptomatte", "cryptomatte_object,cryptomatte_material"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (pass_names_match(name, names[i][0])) {
            return names[i][1];
        }
    }
    return NULL;
}

static bool add_pass(const char *name, PassSet *set, Error *error)
{
    if (expansion_of(name)) {
        return passes_parse(expansion_of(name), set, error);
    }
    char known[1200] = "";
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        const PassType *type = &pass_types[i];
        if (pass_names_match(name, type->key) || pass_names_match(name, type->name)) {
            *set |= (PassSet)1 << i;
            return true;
        }
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", type->key);
    }
    return FAIL(error, CLEAVE_ERROR_ARGUMENT, "unknown pass \"%s\"; the passes are %s", name,
                known);
}

bool passes_parse(const char *list, PassSet *set, Error *error)
{
    while (list && *(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ",");
        size_t kept = length;
        while (list[kept - 1] == ' ') {
            kept--;
        }
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)MIN(kept, sizeof name), list);
        if (!add_pass(name, set, error)) {
            return false;
        }
        list += length;
    }
    return true;
}

PassSet passes_with_divisors(PassSet passes)
{
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        if ((passes >> i & 1) && pass_types[i].divisor) {
            passes |= (PassSet)1 << (pass_type_by_key(pass_types[i].divisor) - pass_types);
        }
    }
    return passes;
}

static bool catcher_mode_needs(CatcherMode catcher_mode, uint32_t pass)
{
    return pass == PASS_BACKDROP ? catcher_mode == CATCHER_OVER_BACKGROUND
                                 : catcher_mode && (pass == PASS_CAUGHT || pass == PASS_BARE);
}

FilmLayout film_layout(PassSet passes, uint32_t light_groups, uint32_t aovs,
                       CatcherMode catcher_mode)
{
    FilmLayout layout = {.passes = passes_with_divisors(passes) | 1,
                         .catcher_mode = catcher_mode,
                         .params.aov_count = aovs,
                         .features = catcher_mode ? FEATURE_SHADOW_CATCHER : 0};
    FilmParams *params = &layout.params;
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        const uint32_t copies = pass == PASS_LIGHT_GROUPS ? light_groups
                                : pass == PASS_AOVS       ? aovs
                                                          : 1;
        const bool is_wanted =
            copies && (passes_have(layout.passes, pass) || catcher_mode_needs(catcher_mode, pass));
        params->offset[pass] = is_wanted ? params->stride : NONE;
        params->stride += is_wanted ? copies * sums_of_pass[pass] : 0;
        params->has_colors |=
            is_wanted && pass >= PASS_DIFFUSE_COLOR && pass <= PASS_TRANSMISSION_COLOR;
        params->has_guides |=
            is_wanted && (pass == PASS_GUIDE_ALBEDO || pass == PASS_GUIDE_NORMAL ||
                          (pass >= PASS_GUIDE_SPECULAR && pass <= PASS_GUIDE_DEPTH));
    }
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        layout.features |= layout.passes >> i & 1 ? pass_types[i].features : 0;
    }
    return layout;
}

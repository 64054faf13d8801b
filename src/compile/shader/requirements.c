/* Reads a finished shader program for the features, lobes, attributes and textures that it
 * needs. */
#include "compile/shader/requirements.h"

#include "kernel/data/closure_enums.h"
#include "kernel/data/node_tables.h"

#include <string.h>

/* `feature` unless the operand is zero. */
static uint64_t with(Operand operand, uint64_t feature)
{
    return is_exactly(operand, 0) ? 0 : feature;
}

static uint64_t distribution_feature(uint32_t distribution)
{
    return distribution == DISTRIBUTION_BECKMANN            ? FEATURE_BECKMANN
           : distribution == DISTRIBUTION_ASHIKHMIN_SHIRLEY ? FEATURE_ASHIKHMIN_SHIRLEY
                                                            : 0;
}

static uint64_t subsurface_features(uint32_t method)
{
    return FEATURE_SUBSURFACE | (method == SUBSURFACE_BURLEY ? FEATURE_SUBSURFACE_DISK : 0);
}

static uint64_t principled_features(const PrincipledBsdfOp *op)
{
    const uint64_t sheet = with(op->thin_wall, with(op->transmission_weight, FEATURE_TRANSPARENT));
    return (is_exactly(op->alpha, 1) ? 0 : FEATURE_TRANSPARENT) | sheet |
           with(op->thin_wall, FEATURE_THIN_WALL) |
           with(op->diffuse_roughness, FEATURE_ROUGH_DIFFUSE) |
           with(op->subsurface_weight, subsurface_features(op->subsurface_method)) |
           with(op->anisotropic, FEATURE_ANISOTROPY) |
           with(op->transmission_weight, FEATURE_REFRACTION) |
           with(op->sheen_weight, FEATURE_SHEEN) | with(op->coat_weight, FEATURE_COAT) |
           with(op->thin_film_thickness, FEATURE_THIN_FILM);
}

static uint64_t op_features(const Op *op)
{
    static const uint64_t always[OP_COUNT] = {[OP_TRANSPARENT_BSDF] = FEATURE_TRANSPARENT,
                                              [OP_RAY_PORTAL_BSDF] =
                                                  FEATURE_RAY_PORTAL | FEATURE_TRANSPARENT,
                                              [OP_SHEEN_BSDF] = FEATURE_SHEEN,
                                              [OP_TOON_BSDF] = FEATURE_TOON,
                                              [OP_HOLDOUT] = FEATURE_HOLDOUT,
                                              [OP_HAIR_BSDF] = FEATURE_HAIR,
                                              [OP_BUMP] = FEATURE_DIFFERENTIALS,
                                              [OP_FOOTPRINT] = FEATURE_DIFFERENTIALS,
                                              [OP_AMBIENT_OCCLUSION] = FEATURE_SHADER_RAYS,
                                              [OP_BEVEL] = FEATURE_SHADER_RAYS,
                                              [OP_RAYCAST] = FEATURE_SHADER_RAYS,
                                              [OP_RAYCAST_ATTRIBUTE] = FEATURE_SHADER_RAYS};
    switch (op_code(op)) {
    case OP_PRINCIPLED_BSDF:
        return principled_features(&op->principled_bsdf);
    case OP_SUBSURFACE_SCATTERING:
        return subsurface_features(op->subsurface_scattering.method);
    case OP_DIFFUSE_BSDF:
        return with(op->diffuse_bsdf.roughness, FEATURE_ROUGH_DIFFUSE);
    case OP_GLOSSY_BSDF:
        return distribution_feature(op->glossy_bsdf.distribution) |
               with(op->glossy_bsdf.anisotropy, FEATURE_ANISOTROPY);
    case OP_METALLIC_BSDF:
        return distribution_feature(op->metallic_bsdf.distribution) |
               (op->metallic_bsdf.fresnel_type == METAL_CONDUCTOR ? FEATURE_CONDUCTOR : 0) |
               with(op->metallic_bsdf.anisotropy, FEATURE_ANISOTROPY) |
               with(op->metallic_bsdf.thin_film_thickness, FEATURE_THIN_FILM);
    case OP_GLASS_BSDF:
        return FEATURE_REFRACTION | distribution_feature(op->glass_bsdf.distribution) |
               with(op->glass_bsdf.thin_film_thickness, FEATURE_THIN_FILM);
    case OP_REFRACTION_BSDF:
        return FEATURE_REFRACTION | distribution_feature(op->refraction_bsdf.distribution);
    case OP_PRINCIPLED_HAIR_BSDF:
        if (op->principled_hair_bsdf.model != HAIR_HUANG) {
            return FEATURE_HAIR;
        }
        /* Rays can pass beside an elliptical fibre. */
        return FEATURE_HAIR | FEATURE_HUANG_HAIR | FEATURE_DIFFERENTIALS |
               (is_exactly(op->principled_hair_bsdf.aspect_ratio, 1) ? 0 : FEATURE_TRANSPARENT);
    case OP_IMAGE_TEXTURE:
        return op->image_texture.decoding ? FEATURE_TEXEL_DECODING : 0;
    case OP_WIREFRAME:
        return op->wireframe.use_pixel_size ? FEATURE_DIFFERENTIALS : 0;
    default:
        return always[op_code(op)];
    }
}

static uint32_t principled_lobes(const PrincipledBsdfOp *op)
{
    const uint64_t layers =
        with(op->sheen_weight, 1) + with(op->coat_weight, 1) + with(op->metallic, 1);
    if (is_exactly(op->metallic, 1)) {
        return (uint32_t)layers;
    }
    const uint64_t glass = with(op->transmission_weight, 1 + with(op->thin_wall, 1));
    const uint64_t base = is_exactly(op->transmission_weight, 1)
                              ? 0
                              : 2 + with(op->subsurface_weight, SUBSURFACE_LOBES);
    return (uint32_t)(layers + glass + base);
}

static uint32_t op_lobes(const Op *op)
{
    switch (op_code(op)) {
    case OP_PRINCIPLED_BSDF:
        return principled_lobes(&op->principled_bsdf);
    case OP_SUBSURFACE_SCATTERING:
        return SUBSURFACE_LOBES;
    case OP_SCATTER_VOLUME:
        return op->scatter_volume.phase == PHASE_MIE ? MIE_LOBES : 1;
    case OP_VOLUME_COEFFICIENTS:
        return op->volume_coefficients.phase == PHASE_MIE ? MIE_LOBES : 1;
    case OP_EMISSION:
    case OP_TRANSPARENT_BSDF:
    case OP_HOLDOUT:
    case OP_ABSORPTION_VOLUME:
        return 0;
    default:
        return op_code(op) >= FIRST_OPACITY_OP;
    }
}

/* `attribute` may be NONE. */
static bool need_attribute(ShaderSummary *summary, uint32_t attribute, Error *error)
{
    for (size_t i = 0; i < summary->attributes.count; i++) {
        if (summary->attributes.items[i] == attribute) {
            return true;
        }
    }
    return attribute == NONE || ARRAY_PUSH(&summary->attributes, attribute, error);
}

static bool need_attributes(const Op *op, ShaderSummary *summary, Error *error)
{
    switch (op_code(op)) {
    case OP_PLAIN_IMAGE:
        return op->plain_image.u != OPERAND_IMPLICIT || need_attribute(summary, ATTR_UV, error);
    case OP_DEFAULT_UV:
        return need_attribute(summary, ATTR_UV, error);
    case OP_GENERATED:
    case OP_DEFAULT_TANGENT:
        return need_attribute(summary, ATTR_GENERATED, error);
    case OP_LOOKUP:
        return need_attribute(summary, op->lookup.attribute, error);
    case OP_VOXEL_LOOKUP:
        return need_attribute(summary, op->voxel_lookup.attribute, error);
    case OP_NORMAL_MAP:
        return op->normal_map.tangents == NONE ||
               (need_attribute(summary, op->normal_map.tangents, error) &&
                need_attribute(summary, op->normal_map.base_normals, error));
    case OP_VECTOR_DISPLACEMENT:
        return need_attribute(summary, op->vector_displacement.tangents, error);
    case OP_UNDISPLACED_NORMAL:
        return need_attribute(summary, ATTR_UNDISPLACED_NORMAL, error) &&
               need_attribute(summary, ATTR_UNDISPLACED_POSITION, error);
    case OP_HAIR_INFO:
        return need_attribute(summary, ATTR_CURVE_INTERCEPT, error) &&
               need_attribute(summary, ATTR_CURVE_LENGTH, error) &&
               need_attribute(summary, ATTR_RANDOM_PER_ELEMENT, error);
    case OP_PRINCIPLED_HAIR_BSDF:
        return op->principled_hair_bsdf.model != HAIR_HUANG ||
               need_attribute(summary, ATTR_CURVE_NORMAL, error);
    case OP_POINT_INFO:
        return need_attribute(summary, ATTR_RANDOM_PER_ELEMENT, error);
    default:
        return true;
    }
}

static void need_textures(const Op *op, TextureSet *set)
{
    if (op_code(op) == OP_PLAIN_IMAGE) {
        set->textures.items[op->plain_image.texture].used = true;
    }
    for (uint32_t i = 0;
         op_code(op) == OP_IMAGE_TEXTURE && i < MAX(op->image_texture.tile_count, 1); i++) {
        set->textures.items[op->image_texture.texture + i].used = true;
    }
}

/* The sun's direction is known only when the sky is seen along the ray, or a fixed map of it. */
static void note_sun(const ProgramCode *code, const SkyTextureOp *op, ShaderSummary *summary)
{
    SkyHeader sky;
    memcpy(&sky, code->programs->items + op->table, sizeof sky);
    Vec3 direction = {sky.sun.x, sky.sun.y, sky.sun.z};
    Operand source = op->vector.x;
    Op maker;
    if (code_made_by(code, source, OP_AFFINE, &maker)) {
        Transform map;
        memcpy(map.m, maker.affine.map.m, sizeof map.m);
        map = transform_inverse(&map);
        direction = vec3_normalize(transform_point(&map, direction));
        source = maker.affine.vector.x;
    }
    if (sky.sun_radius > 0 && (code_made_by(code, source, OP_GENERATED, &maker) ||
                               code_made_by(code, source, OP_POSITION, &maker))) {
        summary->sun_direction = direction;
        summary->sun_radius = sky.sun_radius;
    }
}

static bool probes_own_object(const Op *op)
{
    return op_code(op) == OP_BEVEL ||
           (op_code(op) == OP_AMBIENT_OCCLUSION && op->ambient_occlusion.only_local) ||
           (op_code(op) == OP_RAYCAST && op->raycast.only_local) ||
           (op_code(op) == OP_RAYCAST_ATTRIBUTE && op->raycast_attribute.only_local);
}

bool program_requirements(const ProgramCode *code, ShaderSummary *summary, TextureSet *textures,
                          ProgramRequirements *needs)
{
    *needs = (ProgramRequirements){0};
    for (size_t i = 0; i < code->instructions.count; i++) {
        if (code->instructions.items[i].region == NONE) {
            continue;
        }
        const Op op = code_instruction(code, i);
        const uint32_t opcode = op_code(&op);
        const bool reads_point = opcode >= FIRST_POINT_OP && opcode < OP_SKIP;
        needs->features |= op_features(&op);
        needs->lobes += op_lobes(&op);
        needs->varies |= reads_point;
        needs->varies_in_space |= reads_point && opcode != OP_LIGHT_PATH &&
                                  opcode != OP_OBJECT_INFO && opcode != OP_SCENE_TIME &&
                                  opcode != OP_LOOKUP;
        summary->has_subsurface |= (needs->features & FEATURE_SUBSURFACE) != 0;
        summary->reads_ray_type |= opcode == OP_LIGHT_PATH;
        summary->probes_own_object |= probes_own_object(&op);
        need_textures(&op, textures);
        if (opcode == OP_SKY_TEXTURE) {
            note_sun(code, &op.sky_texture, summary);
        }
        if (!need_attributes(&op, summary, code->error)) {
            return false;
        }
    }
    return true;
}

void program_mark_masks(const ProgramCode *code, TextureSet *textures)
{
    for (size_t i = 0; i < code->instructions.count; i++) {
        const Op op = code_instruction(code, i);
        if (code->instructions.items[i].region != NONE && op_code(&op) == OP_PLAIN_IMAGE) {
            textures->textures.items[op.plain_image.texture].is_mask = true;
        }
    }
}

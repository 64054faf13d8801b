/* The lowering rules of nodes that are not simply one instruction: mappings, images, nodes with
 * tables, and nodes that fold away. */
#include "compile/shader/rules.h"

#include "compile/shader/color_rules.h"
#include "compile/shader/geometry_rules.h"
#include "compile/shader/ies.h"
#include "compile/shader/simplify.h"
#include "compile/sky/sky.h"
#include "compile/spectrum.h"

#include <string.h>

static Vec3 map_constant(ProgramCode *code, Op op, Vec3 vector)
{
    op.mapping.vector = constant3(vector);
    code_add(code, &op);
    return constant_value3(op.mapping.out_vector);
}

/* A fixed mapping becomes a matrix, found by folding the node on the origin and the axes. */
static Operand3 add_mapping(ProgramCode *code, Op op)
{
    const MappingOp given = op.mapping;
    if (given.mapping_type == MAP_NORMAL || !is_constant3(given.location) ||
        !is_constant3(given.rotation) || !is_constant3(given.scale)) {
        code_add(code, &op);
        return op.mapping.out_vector;
    }
    if (is_exactly3(given.location, 0) && is_exactly3(given.rotation, 0) &&
        is_exactly3(given.scale, 1)) {
        return given.vector;
    }
    Op affine = op_new(OP_AFFINE);
    affine.affine.vector = given.vector;
    for (int column = 3; column >= 0; column--) {
        const Vec3 axis = {column == 0, column == 1, column == 2};
        const Vec3 image = map_constant(code, op, axis);
        for (int row = 0; row < 3; row++) {
            affine.affine.map.m[row][column] = vec3_component(image, row);
        }
        op.mapping.location = repeat3(constant(0));
    }
    code_add_simplified(code, &affine);
    return affine.affine.out_vector;
}

Operand3 add_texture_mapping(const NodeSite *site, Operand3 vector)
{
    Op op = op_new(OP_MAPPING);
    op.mapping.mapping_type = node_value(site->node, "tex_mapping_type")->bits;
    const Operand axes[] = {constant(0), vector.x, vector.y, vector.z};
    op.mapping.vector = (Operand3){axes[node_value(site->node, "tex_mapping_x_mapping")->bits],
                                   axes[node_value(site->node, "tex_mapping_y_mapping")->bits],
                                   axes[node_value(site->node, "tex_mapping_z_mapping")->bits]};
    op.mapping.location = constant3(node_value(site->node, "tex_mapping_translation")->vector);
    op.mapping.rotation = constant3(node_value(site->node, "tex_mapping_rotation")->vector);
    op.mapping.scale = constant3(node_value(site->node, "tex_mapping_scale")->vector);
    return add_mapping(site->code, op);
}

static bool is_default_uv(const ProgramCode *code, Operand3 vector)
{
    Op maker;
    return code_made_by(code, vector.x, OP_DEFAULT_UV, &maker) &&
           !(maker.default_uv.shift.flags & (SHIFT_X | SHIFT_Y)) &&
           maker.default_uv.out_vector.x == vector.x && maker.default_uv.out_vector.y == vector.y;
}

static void add_lookup(const NodeSite *site, Op *op)
{
    ImageTextureOp *image = &op->image_texture;
    if (image->projection != PROJECT_FLAT || image->interpolation != INTERPOLATE_LINEAR ||
        image->extension != EXTEND_PERIODIC || image->tile_count) {
        code_add(site->code, op);
        return;
    }
    const bool implicit = is_default_uv(site->code, image->vector);
    Op plain = op_new(OP_PLAIN_IMAGE);
    plain.plain_image.texture = image->texture;
    plain.plain_image.unassociate = image->unassociate;
    plain.plain_image.u = implicit ? OPERAND_IMPLICIT : image->vector.x;
    plain.plain_image.v = implicit ? constant(0) : image->vector.y;
    plain.plain_image.spread_u = image->spread.x;
    plain.plain_image.spread_v = image->spread.y;
    code_add(site->code, &plain);
    image->out_color = plain.plain_image.out_color;
    image->out_alpha = plain.plain_image.out_alpha;
}

static void lower_image(const NodeSite *site, Op *op)
{
    ImageTextureOp *image = &op->image_texture;
    TextureRange range = {0};
    if (site->code->failed ||
        !site_check(site, textures_request(site->lowering->textures, site->node, &range,
                                           site->code->error))) {
        return;
    }
    /* As in Cycles, colour stays multiplied by alpha unless the graph uses the alpha. */
    const uint32_t alpha_output = 1U << 1;
    image->unassociate = range.associated && (site->info->linked_outputs & alpha_output);
    image->texture = range.first;
    image->tile_count = range.tile_count;
    if (image->projection > PROJECT_BOX) {
        Op project = op_new(OP_PROJECT);
        project.project.projection = image->projection;
        project.project.vector = image->vector;
        code_add(site->code, &project);
        image->vector = (Operand3){project.project.out_u, project.project.out_v, constant(0)};
        image->projection = PROJECT_FLAT;
    }
    if (image->projection == PROJECT_BOX) {
        Op weights = op_new(OP_BOX_WEIGHTS);
        weights.box_weights.blend = image->projection_blend;
        code_add(site->code, &weights);
        image->box_weights = weights.box_weights.out_weights;
    }
    const ColorDecoding decoding =
        scene_colors_decoding(&site->lowering->textures->colors, site->node);
    /* A UDIM tile that is absent is to be magenta once the matrix has been applied. */
    const Transform undo = transform_inverse(&decoding.matrix);
    image->absent_color = constant3(transform_direction(&undo, (Vec3){1, 0, 1}));
    /* Alpha needs no decoding, and is looked up apart so that cut-outs stay plain. */
    Op decoded = *op;
    add_texel_decoding(site, &decoding, range.associated, &decoded.image_texture);
    add_lookup(site, op);
    if (decoded.image_texture.decoding) {
        code_add(site->code, &decoded);
        image->out_color = decoded.image_texture.out_color;
    }
    image->out_color = add_color_matrix(site, &decoding.matrix, image->out_color);
}

static void lower_environment(const NodeSite *site, EnvironmentTextureOp *environment)
{
    Op op = op_new(OP_IMAGE_TEXTURE);
    op.image_texture.interpolation = environment->interpolation;
    op.image_texture.projection = PROJECT_EQUIRECTANGULAR + environment->projection;
    op.image_texture.vector = environment->vector;
    lower_image(site, &op);
    environment->out_color = op.image_texture.out_color;
    environment->out_alpha = op.image_texture.out_alpha;
}

/* The offset of the data that a node's settings give. It is worked out once. */
static uint32_t add_derived_table(const NodeSite *site, uint32_t opcode)
{
    if (site->info->table || site->code->failed) {
        return site->info->table - 1;
    }
    Error *error = site->code->error;
    const Lowering *lowering = site->lowering;
    FloatArray table = {0};
    site_check(site, opcode == OP_SKY_TEXTURE
                         ? sky_table(site->node, &lowering->textures->colors.from_rec709,
                                     lowering->options->threads, &table, error)
                         : ies_table(site->node, &table, error));
    site->info->table = code_add_table(site->code, table.items, table.count) + 1;
    ARRAY_FREE(&table);
    return site->info->table - 1;
}

uint32_t add_spectrum_table(Lowering *lowering, uint32_t opcode)
{
    ProgramCode *code = &lowering->code;
    const bool blackbody = opcode == OP_BLACKBODY;
    uint32_t *shared = blackbody ? &lowering->tables->blackbody : &lowering->tables->wavelength;
    if (!*shared && !code->failed) {
        FloatArray table = {0};
        code_check(code, (blackbody ? blackbody_table : wavelength_table)(&table, code->error));
        table_to_working_space(lowering, table.items, table.count / 3);
        *shared = code_add_table(code, table.items, table.count) + 1;
        ARRAY_FREE(&table);
    }
    return *shared - 1;
}

/* Finds the nodes that only pass values on. */
static bool pass_through(Lowering *lowering, Op *op)
{
    ProgramCode *code = &lowering->code;
    switch (op_code(op)) {
    case OP_VALUE:
        op->value.out_value = constant(op->value.value);
        return true;
    case OP_COLOR:
        memcpy(&op->color.out_color, &op->color.value, sizeof op->color.value);
        return true;
    case OP_COMBINE_XYZ:
        op->combine_xyz.out_vector =
            (Operand3){op->combine_xyz.x, op->combine_xyz.y, op->combine_xyz.z};
        return true;
    case OP_SEPARATE_XYZ:
        memcpy(&op->separate_xyz.out_x, &op->separate_xyz.vector, sizeof(Operand3));
        return true;
    case OP_COMBINE_COLOR:
        memcpy(&op->combine_color.out_color, &op->combine_color.r, sizeof(Operand3));
        return op->combine_color.color_type == MODEL_RGB;
    case OP_SEPARATE_COLOR:
        memcpy(&op->separate_color.out_r, &op->separate_color.color, sizeof(Operand3));
        return op->separate_color.color_type == MODEL_RGB;
    case OP_SET_NORMAL:
        op->set_normal.out_normal = op->set_normal.direction;
        return true;
    case OP_RGB_TO_BW:
        op->rgb_to_bw.out_val = add_luminance(lowering, op->rgb_to_bw.color);
        return true;
    case OP_MAPPING:
        op->mapping.out_vector = add_mapping(code, *op);
        return true;
    default:
        return false;
    }
}

/* The old Mix node is the new one with its factor always clamped. */
static void lower_old_mix(ProgramCode *code, MixOp *old)
{
    Op op = op_new(OP_MIX_COLOR);
    op.mix_color.blend_type = old->mix_type;
    op.mix_color.use_clamp_result = old->use_clamp;
    op.mix_color.use_clamp = true;
    op.mix_color.fac = old->fac;
    op.mix_color.a = old->color1;
    op.mix_color.b = old->color2;
    code_add_simplified(code, &op);
    old->out_color = op.mix_color.out_result;
}

static void check_table(const NodeSite *site, Table table, const char *name)
{
    if (!table.count && !site->code->failed) {
        site_check(site, FAIL(site->code->error, CLEAVE_ERROR_INPUT, "its `%s` is empty", name));
    }
}

/* So that one slip cannot make a device seem to hang. */
static void check_samples(const NodeSite *site, int samples)
{
    enum { MAX_SAMPLES = 1024 };
    if (samples > MAX_SAMPLES && !site->code->failed) {
        site_check(site, FAIL(site->code->error, CLEAVE_ERROR_INPUT,
                              "it has %d samples, and can have at most %d", samples, MAX_SAMPLES));
    }
}

void apply_rule(const NodeSite *site, Op *op)
{
    if (pass_through(site->lowering, op) || apply_geometry_rule(site, op)) {
        return;
    }
    switch (op_code(op)) {
    case OP_IMAGE_TEXTURE:
        lower_image(site, op);
        return;
    case OP_ENVIRONMENT_TEXTURE:
        lower_environment(site, &op->environment_texture);
        return;
    case OP_MIX:
        lower_old_mix(site->code, &op->mix);
        return;
    case OP_SKY_TEXTURE:
        op->sky_texture.table = add_derived_table(site, OP_SKY_TEXTURE);
        break;
    case OP_IES_LIGHT:
        op->ies_light.table = add_derived_table(site, OP_IES_LIGHT);
        break;
    case OP_BLACKBODY:
        op->blackbody.table = add_spectrum_table(site->lowering, OP_BLACKBODY);
        break;
    case OP_WAVELENGTH:
        op->wavelength.table = add_spectrum_table(site->lowering, OP_WAVELENGTH);
        break;
    case OP_AMBIENT_OCCLUSION:
    case OP_BEVEL:
        check_samples(site, node_value(site->node, "samples")->integer);
        break;
    case OP_RGB_RAMP:
        check_table(site, op->rgb_ramp.ramp, "ramp");
        break;
    default:
        break;
    }
    code_add_simplified(site->code, op);
}

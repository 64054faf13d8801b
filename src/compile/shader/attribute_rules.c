/* Numbers the attributes that nodes name, and adds the instructions that look them up. */
#include "compile/shader/attribute_rules.h"

#include <stdio.h>
#include <string.h>

Operand3 add_geometry_input(ProgramCode *code, uint32_t opcode, Shift shift)
{
    Op op = op_new(opcode);
    if (opcode >= FIRST_SHIFTED_OP) {
        op.position.shift = shift;
    }
    code_add(code, &op);
    return opcode >= FIRST_SHIFTED_OP ? op.position.out_vector : op.default_tangent.out_vector;
}

/* The names are Cycles' own for its standard attributes, and the scene's for its default map. */
static uint32_t attribute_number(const NodeSite *site, const char *name)
{
    static const struct {
        const char *name;
        uint32_t number;
    } standard[] = {{ATTRIBUTE_UV, ATTR_UV},
                    {"uv", ATTR_UV},
                    {ATTRIBUTE_UV ATTRIBUTE_TANGENT_SUFFIX, ATTR_UV_TANGENT},
                    {"tangent", ATTR_UV_TANGENT},
                    {ATTRIBUTE_GENERATED, ATTR_GENERATED},
                    {"pointiness", ATTR_POINTINESS},
                    {"random_per_island", ATTR_RANDOM_PER_ISLAND},
                    {"curve_intercept", ATTR_CURVE_INTERCEPT},
                    {"curve_length", ATTR_CURVE_LENGTH},
                    {"curve_random", ATTR_RANDOM_PER_ELEMENT},
                    {"point_random", ATTR_RANDOM_PER_ELEMENT}};
    for (size_t i = 0; i < COUNT_OF(standard); i++) {
        if (strcmp(name, standard[i].name) == 0) {
            return standard[i].number;
        }
    }
    ShaderSummaries *summaries = site->lowering->summaries;
    size_t index = 0;
    while (index < summaries->attribute_names.count &&
           strcmp(summaries->attribute_names.items[index], name) != 0) {
        index++;
    }
    if (index == summaries->attribute_names.count && !site->code->failed) {
        char *copy = string_copy(name, site->code->error);
        if (!code_check(site->code,
                        copy && ARRAY_PUSH(&summaries->attribute_names, copy, site->code->error))) {
            memory_free(copy);
        }
    }
    return ATTR_NAMED + (uint32_t)index;
}

static const char *text_or(const NodeSite *site, const char *setting, const char *otherwise)
{
    const char *text = node_value(site->node, setting)->text;
    return text ? text : otherwise;
}

/* The tangents of the UV map that the node names. */
static uint32_t tangents_number(const NodeSite *site)
{
    char *name = string_format(site->code->error, "%s" ATTRIBUTE_TANGENT_SUFFIX,
                               text_or(site, "attribute", ATTRIBUTE_UV));
    const uint32_t number = code_check(site->code, name) ? attribute_number(site, name) : NONE;
    memory_free(name);
    return number;
}

LookupOp add_attribute_lookup(const NodeSite *site, uint32_t attribute)
{
    Op op = op_new(OP_LOOKUP);
    op.lookup.shift = site->shift;
    op.lookup.attribute = attribute;
    op.lookup.absent_alpha = node_opcode(site->node) == OP_VERTEX_COLOR ? 0 : 1;
    code_add(site->code, &op);
    if (attribute == ATTR_UV) {
        op.lookup.out_vector = add_geometry_input(site->code, OP_DEFAULT_UV, site->shift);
        op.lookup.out_fac = op.lookup.out_vector.x;
        op.lookup.out_alpha = constant(1);
    } else if (attribute == ATTR_GENERATED) {
        op.lookup.out_vector = add_geometry_input(site->code, OP_GENERATED, site->shift);
        op.lookup.out_fac = add_dot(site->code, op.lookup.out_vector, repeat3(constant(1.0f / 3)));
        op.lookup.out_alpha = constant(1);
    }
    return op.lookup;
}

bool add_voxel_lookup(const NodeSite *site, const char *name, GridRole role, VoxelLookupOp *found)
{
    if (!name || !site->lowering->grids || !name_map_find(site->lowering->grids, name, NULL)) {
        return false;
    }
    Op op = op_new(OP_VOXEL_LOOKUP);
    op.voxel_lookup.attribute = attribute_number(site, name);
    op.voxel_lookup.absent = role != GRID_AS_ATTRIBUTE;
    op.voxel_lookup.is_random = role != GRID_AS_ATTRIBUTE;
    op.voxel_lookup.only_glows = role == GRID_AS_TEMPERATURE;
    op.voxel_lookup.is_cubic = site->lowering->is_cubic;
    code_add(site->code, &op);
    *found = op.voxel_lookup;
    return true;
}

static LookupOp add_named(const NodeSite *site, const char *name)
{
    VoxelLookupOp grid;
    if (add_voxel_lookup(site, name, GRID_AS_ATTRIBUTE, &grid)) {
        return (LookupOp){
            .out_vector = grid.out_vector, .out_fac = grid.out_fac, .out_alpha = grid.out_alpha};
    }
    return add_attribute_lookup(site, attribute_number(site, name));
}

/* Each output is the attribute of its own name, after `prefix`. */
static void lower_attribute_group(const NodeSite *site, Op *op, const char *prefix)
{
    const FieldTable outputs = site->node->type->outputs;
    uint32_t *word = op->words + 1;
    for (size_t i = 0; i < outputs.count; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s%s", prefix, outputs.fields[i].name);
        const LookupOp found = add_named(site, name);
        if (outputs.fields[i].type == FIELD_FLOAT) {
            *word++ = found.out_fac;
        } else {
            memcpy(word, &found.out_vector, sizeof found.out_vector);
            word += 3;
        }
    }
}

static Operand3 add_uv_map(const NodeSite *site)
{
    if (!node_value(site->node, "from_dupli")->flag) {
        return add_named(site, text_or(site, "attribute", ATTRIBUTE_UV)).out_vector;
    }
    Op op = op_new(OP_TEXTURE_COORDINATE);
    code_add(site->code, &op);
    return op.texture_coordinate.out_UV;
}

/* Fills in what an instruction needs to know of attributes. */
static bool name_attributes(const NodeSite *site, Op *op)
{
    enum { BASE_ORIGINAL = 0 };
    switch (op_code(op)) {
    case OP_NORMAL_MAP:
        op->normal_map.tangents =
            op->normal_map.space == BASIS_TANGENT ? tangents_number(site) : NONE;
        op->normal_map.base_normals = node_value(site->node, "base")->integer == BASE_ORIGINAL
                                          ? ATTR_UNDISPLACED_NORMAL
                                          : NONE;
        return true;
    case OP_VECTOR_DISPLACEMENT:
        op->vector_displacement.tangents =
            op->vector_displacement.space == BASIS_TANGENT ? tangents_number(site) : NONE;
        return true;
    case OP_RAYCAST_ATTRIBUTE:
        op->raycast_attribute.number = attribute_number(site, text_or(site, "attribute", ""));
        code_check(site->code, ARRAY_PUSH(&site->lowering->summaries->probed_attributes,
                                          op->raycast_attribute.number, site->code->error));
        return true;
    case OP_TANGENT:
        op->tangent.source = add_attribute_lookup(site, op->tangent.direction_type == TANGENT_UV_MAP
                                                            ? tangents_number(site)
                                                            : ATTR_GENERATED)
                                 .out_vector;
        return true;
    default:
        return false;
    }
}

bool apply_attribute_rule(const NodeSite *site, Op *op)
{
    LookupOp found;
    switch (op_code(op)) {
    case OP_UVMAP:
        op->uvmap.out_UV = add_uv_map(site);
        return true;
    case OP_ATTRIBUTE:
        found = add_named(site, text_or(site, "attribute", ""));
        op->attribute.out_color = op->attribute.out_vector = found.out_vector;
        op->attribute.out_fac = found.out_fac;
        op->attribute.out_alpha = found.out_alpha;
        return true;
    case OP_VERTEX_COLOR:
        found = add_named(site, text_or(site, "layer_name", ATTRIBUTE_COLOR));
        op->vertex_color.out_color = found.out_vector;
        op->vertex_color.out_alpha = found.out_alpha;
        return true;
    case OP_VOLUME_INFO:
    case OP_PARTICLE_INFO:
        lower_attribute_group(site, op, op_code(op) == OP_PARTICLE_INFO ? "particle." : "");
        return true;
    default:
        if (!name_attributes(site, op)) {
            return false;
        }
        code_add(site->code, op);
        return true;
    }
}

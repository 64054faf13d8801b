/* Lists the scene's volumes with their step sizes, and works out those that are constant. */
#include "compile/volume/volumes.h"

#include "compile/geometry/objects.h"
#include "compile/volume/camera_volumes.h"
#include "compile/volume/majorant_grids.h"
#include "compile/volume/overlap.h"
#include "compile/volume/voxel_grids.h"
#include "compiled/stored.h"
#include "kernel/data/instructions.h"
#include "kernel/volume/constant_fold.h"

/* Cycles' steps for ray marching at a step rate of one: across an object's mean side, and their
 * length in the world. */
#define STEPS_ACROSS 10.0f
#define WORLD_STEP 1.0f
#define UNIFORM 1e18f

/* In a volume, normals point back along the ray. */
static bool reads_ray(uint32_t opcode)
{
    return opcode == OP_LIGHT_PATH || opcode == OP_LIGHT_FALLOFF || opcode == OP_GEOMETRY ||
           opcode == OP_TEXTURE_COORDINATE || opcode == OP_FRESNEL || opcode == OP_LAYER_WEIGHT ||
           opcode == OP_OBJECT_NORMAL;
}

static bool reads_more_than_voxels(uint32_t opcode)
{
    return opcode >= FIRST_POINT_OP && opcode < OP_SKIP && opcode != OP_VOXEL_LOOKUP;
}

static bool any_instruction(const uint32_t *words, bool (*test)(uint32_t opcode))
{
    for (; (*words & HEADER_OPCODE) != OP_END; words += *words >> HEADER_LENGTH_SHIFT) {
        if (test(*words & HEADER_OPCODE)) {
            return true;
        }
    }
    return false;
}

static Stored3 scaled(Stored3 coefficient, float factor)
{
    return store_vector(vec3_scale(load_vector(coefficient), factor));
}

static void describe_voxels(const CompiledScene *out, const uint32_t *program, VolumeData *volume)
{
    const float density = out->objects.items[volume->object].volume_density;
    volume->extinction = scaled(volume->extinction, density);
    volume->scattering = scaled(volume->scattering, density);
    volume->emission = scaled(volume->emission, density);
    for (uint i = 0; i < volume->lobe_count; i++) {
        volume->lobes[i].scattering = scaled(volume->lobes[i].scattering, density);
    }
    volume->flags |= VOLUME_VOXELS |
                     (any_instruction(program, reads_more_than_voxels) ? 0 : VOLUME_VOXELS_ALONE) |
                     (object_is_advected(out, volume->object) ? VOLUME_ADVECTED : 0);
}

/* The shortest side of any of an object's voxels, in the world, unless it has a step of its own. */
static float voxel_step(const Scene *scene, uint object)
{
    const VoxelVolume *voxels = object_voxels(scene, object);
    const Transform *to_world = &scene->objects.items[object].tfm;
    float step = INFINITY;
    for (size_t i = 0; i < 3 * voxels->grids.count; i++) {
        const GridHeader *header = &voxels->grids.items[i / 3].header;
        const Transform map = grid_to_object(header, header->low);
        Vec3 side = transform_column(&map, (int)(i % 3));
        side = voxels->step_size > 0 ? vec3_scale(vec3_normalize(side), voxels->step_size) : side;
        step = fminf(step, vec3_length(transform_direction(to_world, side)));
    }
    return voxels->step_size > 0 && voxels->is_in_world_units ? voxels->step_size : step;
}

static bool append_volume(Compiler *compiler, uint object, uint shader, float step, Error *error)
{
    CompiledScene *out = compiler->out;
    if (out->volumes.count > VOLUME_LIMIT) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the scene has over %d volumes", VOLUME_LIMIT);
    }
    const float rate = compiler->scene->integrator.volume_step_rate *
                       compiler->scene->shaders.items[shader].volume_step_rate;
    const bool varies = out->shaders.items[shader].flags & SHADER_HETEROGENEOUS_VOLUME;
    VolumeData volume = {.object = object,
                         .shader = shader,
                         .cell_density = 1,
                         .step = varies ? fmaxf(step * rate, 1e-12f) : UNIFORM};
    const uint32_t *program = out->programs.items + out->shaders.items[shader].volume;
    volume_fold(program, &volume);
    if (object != NONE && out->objects.items[object].grids) {
        describe_voxels(out, program, &volume);
    }
    /* The grids' own ranges hold at any time. */
    const bool moves =
        object != NONE && !(volume.flags & VOLUME_VOXELS_ALONE) &&
        (out->objects.items[object].motion_steps || (volume.flags & VOLUME_ADVECTED));
    volume.flags |= moves || any_instruction(program, reads_ray) ? VOLUME_READS_RAY : 0;
    out->needs.features |=
        (varies ? FEATURE_HETEROGENEOUS_VOLUME : 0) |
        (varies && !compiler->scene->integrator.volume_ray_marching ? 0 : FEATURE_VOLUME_SLABS) |
        (volume.flags & VOLUME_CONSTANT ? 0 : FEATURE_VOLUME_SHADERS) |
        (any_instruction(program, volume_op_scatters) ? FEATURE_VOLUME_SCATTER : 0);
    return ARRAY_PUSH(&out->volumes, volume, error);
}

static bool append_object_volumes(Compiler *compiler, uint object, Error *error)
{
    CompiledScene *out = compiler->out;
    ObjectData *data = &out->objects.items[object];
    const Geometry *geometry =
        &compiler->scene->geometries.items[compiler->scene->objects.items[object].geometry];
    data->volumes = (uint)out->volumes.count;
    for (size_t i = 0; i < geometry->shaders.count; i++) {
        const uint shader = geometry->shaders.items[i];
        if (!(out->shaders.items[shader].flags & SHADER_HAS_VOLUME)) {
            continue;
        }
        const Bounds bounds = object_bounds(out, object);
        const Vec3 size = vec3_subtract(bounds.high, bounds.low);
        data->flags |= OBJECT_HAS_VOLUME;
        const float step = data->grids ? voxel_step(compiler->scene, object)
                                       : (size.x + size.y + size.z) / (3 * STEPS_ACROSS);
        if (!append_volume(compiler, object, shader, step, error)) {
            return false;
        }
    }
    return true;
}

/* Many volumes share a few boxes, so that the time stays linear. */
static void mark_near_volumes(CompiledScene *out)
{
    enum { MAX_BOXES = 32 };
    Bounds boxes[MAX_BOXES];
    size_t count = 0;
    for (uint object = 0; object < out->objects.count; object++) {
        if (out->objects.items[object].flags & OBJECT_HAS_VOLUME) {
            Bounds *box = &boxes[count % MAX_BOXES];
            *box = bounds_merge(count++ < MAX_BOXES ? bounds_empty() : *box,
                                object_bounds(out, object));
        }
    }
    for (uint object = 0; object < out->objects.count; object++) {
        const bool has_shape = out->shape_of_object.items[object] != NONE;
        const Bounds own = has_shape ? object_bounds(out, object) : bounds_empty();
        for (size_t i = 0; i < MIN(count, MAX_BOXES); i++) {
            if (!bounds_are_empty(bounds_overlap(own, boxes[i]))) {
                out->objects.items[object].flags |= OBJECT_NEAR_VOLUME;
            }
        }
    }
}

bool compile_volumes(Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    if (!compile_voxel_grids(compiler, error)) {
        return false;
    }
    if (!(out->needs.features & FEATURE_VOLUME)) {
        return true;
    }
    bool ok = ARRAY_RESIZE(&out->volumes, 1, error);
    if (ok && compiler->scene->background.use_shader &&
        (out->shaders.items[SHADER_DEFAULT_BACKGROUND].flags & SHADER_HAS_VOLUME)) {
        out->params.world.volume = 1;
        ok = append_volume(compiler, NONE, SHADER_DEFAULT_BACKGROUND, WORLD_STEP, error);
    }
    for (uint object = 0; ok && object < out->objects.count; object++) {
        ok = out->shape_of_object.items[object] == NONE ||
             append_object_volumes(compiler, object, error);
    }
    if (ok && (out->needs.features & FEATURE_SUBSURFACE)) {
        mark_near_volumes(out);
    }
    uint depth = 0;
    ok = ok && plan_volume_overlap(compiler, &depth, error);
    if (ok) {
        compile_camera_volumes(out);
    }
    out->params.volume_count = (uint)out->volumes.count;
    out->params.integrator.volume_ray_marching = compiler->scene->integrator.volume_ray_marching;
    /* Objects that share a shader can still differ in their lobes, and overlap. */
    if (out->needs.features & FEATURE_VOLUME_SCATTER) {
        out->needs.lobes = MAX(out->needs.lobes, MIN(2 * depth, MAX(MIN(depth, LOBE_LIMIT), 8)));
    }
    const bool needs_grids = (out->needs.features & FEATURE_HETEROGENEOUS_VOLUME) &&
                             !compiler->scene->integrator.volume_ray_marching;
    return ok && (!needs_grids || compile_majorant_grids(compiler, error));
}

/* An FBX file's lights and cameras, with the meaning that Blender gives their numbers. */
#include "formats/assimp/import.h"
#include "scene/ranges.h"

#include <stdio.h>

/* What Blender gives the lamps that it imports, since FBX does not say. */
#define SUN_ANGLE 0.00918f
#define AREA_SIDE 0.25f
/* Assimp gives one degree for a camera that states no field of view. That gets a 50 mm lens. */
#define UNSTATED_FIELD 0.018f
#define USUAL_FIELD 0.6911f

static bool add_light(AssimpImport *import, const struct aiLight *source, FbxNode *node)
{
    node->light = import->scene->lights.count;
    Light *light = scene_add_light(import->scene, import->error);
    if (!light) {
        return false;
    }
    const Vec3 color = {source->mColorDiffuse.r, source->mColorDiffuse.g, source->mColorDiffuse.b};
    light->strength = isfinite(vec3_length(color)) ? color : (Vec3){0, 0, 0};
    light->use_mis = true;
    if (source->mType == aiLightSource_DIRECTIONAL) {
        light->light_type = LIGHT_SUN;
        light->angle = SUN_ANGLE;
    } else if (source->mType == aiLightSource_SPOT) {
        light->light_type = LIGHT_SPOT;
        light->angle = fminf(fmaxf(source->mAngleOuterCone, 1e-3f), PI);
        light->smooth = fminf(fmaxf(1 - source->mAngleInnerCone / light->angle, 0), 1);
    } else if (source->mType != aiLightSource_POINT) {
        light->light_type = LIGHT_AREA;
        light->sizeu = light->sizev = AREA_SIDE;
    }
    return field_parse(field_find(light_fields, "name"), light, source->mName.data, import->error);
}

/* The file's field of view spans the longer side of the picture, and ours the shorter. */
static void read_lens(const AssimpImport *import, const struct aiCamera *source)
{
    Camera *camera = &import->scene->camera;
    if (source->mAspect > 0 && !import->model->size_is_given) {
        const float width = roundf((float)camera->height * source->mAspect);
        camera->width = (int32_t)fminf(fmaxf(width, 1), MAX_IMAGE_SIDE);
    }
    const float stated = source->mHorizontalFOV;
    const float field = stated > UNSTATED_FIELD && stated < PI ? stated : USUAL_FIELD;
    const float shorter =
        (float)MIN(camera->width, camera->height) / (float)MAX(camera->width, camera->height);
    camera->fov = 2 * atanf(shorter * tanf(field / 2));
    const float nearest = source->mClipPlaneNear * import->metres;
    const float farthest = source->mClipPlaneFar * import->metres;
    if (nearest >= 0 && farthest > nearest && isfinite(farthest)) {
        camera->nearclip = nearest;
        camera->farclip = farthest;
    }
}

static bool choose_camera(AssimpImport *import)
{
    Model *model = import->model;
    char known[512] = "";
    for (unsigned i = 0; i < import->source->mNumCameras; i++) {
        const struct aiCamera *camera = import->source->mCameras[i];
        char number[16];
        snprintf(number, sizeof number, "%u", i);
        if ((!model->camera || strcmp(model->camera, number) == 0 ||
             strcmp(model->camera, camera->mName.data) == 0) &&
            name_map_find(&import->node_names, camera->mName.data, &import->camera_node)) {
            model->has_camera = true;
            read_lens(import, camera);
            return true;
        }
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%u \"%.100s\"", i ? ", " : "", i,
                 camera->mName.data);
    }
    return !model->camera ||
           FAIL(import->error, CLEAVE_ERROR_INPUT, "%s: it has no camera \"%s\"; the file has %s",
                model->path, model->camera, known[0] ? known : "none");
}

bool import_stage(AssimpImport *import)
{
    for (unsigned i = 0; i < import->source->mNumLights; i++) {
        const struct aiLight *light = import->source->mLights[i];
        size_t node = 0;
        if (name_map_find(&import->node_names, light->mName.data, &node) &&
            !add_light(import, light, &import->nodes.items[node])) {
            return false;
        }
    }
    import->model->has_light = import->scene->lights.count > 0;
    return choose_camera(import);
}

/* In FBX a light shines along its -Y, and a camera looks along its +X. These turn them to -Z. */
void import_place_stage(const AssimpImport *import)
{
    static const Transform light_axes = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    static const Transform camera_axes = {{{0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}};
    Scene *scene = import->scene;
    for (size_t i = 0; i < import->nodes.count; i++) {
        const FbxNode *node = &import->nodes.items[i];
        if (node->light != FBX_NONE) {
            const Transform place = transform_multiply(&node->world, &light_axes);
            scene->lights.items[node->light].tfm = transform_without_scale(&place, 1);
            scene->revisions[PART_LIGHTS]++;
        }
        if (i == import->camera_node && !scene->camera_is_automatic) {
            const Transform place = transform_multiply(&node->world, &camera_axes);
            scene->camera.matrix = transform_without_scale(&place, -1);
            scene->revisions[PART_CAMERA]++;
        }
    }
}

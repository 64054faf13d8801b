/* Chooses one of a glTF file's cameras, and reads its projection. */
#include "formats/gltf/reader.h"

#include "scene/ranges.h"

#include <string.h>

#define FAR_AWAY 1e30f

/* By the camera's index, or by its name or its node's. */
static bool is_wanted(GltfDocument *document, const GltfNode *node, size_t index,
                      const char *wanted)
{
    const json_t *camera = json_array_get(document_list(document, "cameras"), index);
    char number[32];
    snprintf(number, sizeof number, "%zu", index);
    return !wanted || strcmp(wanted, number) == 0 ||
           strcmp(wanted, get_text(document, camera, "name", number)) == 0 ||
           strcmp(wanted, get_text(document, node->json, "name", number)) == 0;
}

static void refuse_choice(GltfDocument *document, const char *wanted)
{
    const json_t *cameras = document_list(document, "cameras");
    char known[512] = "";
    for (size_t i = 0, used = 0; i < json_array_size(cameras) && used < sizeof known; i++) {
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%zu \"%s\"", i ? ", " : "",
                                 i, get_text(document, json_array_get(cameras, i), "name", ""));
    }
    document_refuse(document, NULL, NULL, "the scene shows no camera \"%s\"; the file has %s",
                    wanted, known[0] ? known : "none");
}

/* The height that the lens covers is kept, whatever the shape of the picture. */
static void read_lens(GltfDocument *document, const json_t *json, const Model *model,
                      Camera *camera)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const bool is_flat = get_choice(document, json, "type", types);
    const json_t *lens = get_object(document, json, types[is_flat]);
    const char *extent_key = is_flat ? "ymag" : "yfov";
    const float extent = fabsf(get_number(document, lens, extent_key, 0));
    if (require(document, json, types[is_flat]) && (extent < 1e-9f || (!is_flat && extent >= PI))) {
        document_refuse(document, lens, extent_key, "%g is not the size of a view", extent);
    }
    const float own_aspect = is_flat ? fabsf(get_number(document, lens, "xmag", 0)) / extent
                                     : get_number(document, lens, "aspectRatio", 0);
    if (own_aspect > 0 && !model->size_is_given) {
        const float width = roundf((float)camera->height * own_aspect);
        camera->width = (int32_t)fminf(fmaxf(width, 1), MAX_IMAGE_SIDE);
    }
    /* Our field of view spans the shorter side. */
    const float shorter = fminf((float)camera->width / (float)camera->height, 1);
    camera->nearclip = get_number(document, lens, "znear", camera->nearclip);
    camera->farclip = fminf(get_number(document, lens, "zfar", FAR_AWAY), FAR_AWAY);
    if (is_flat) {
        camera->camera_type = CAMERA_ORTHOGRAPHIC;
        camera->viewplane_top = extent;
        camera->viewplane_bottom = -extent;
        camera->viewplane_right = extent * (float)camera->width / (float)camera->height;
        camera->viewplane_left = -camera->viewplane_right;
    } else {
        camera->fov = 2 * atanf(shorter * tanf(extent / 2));
    }
    if (camera->nearclip < 0 || camera->farclip <= camera->nearclip) {
        document_refuse(document, lens, NULL, "znear %g and zfar %g leave nothing in view",
                        camera->nearclip, camera->farclip);
    }
}

void camera_choose(GltfReader *reader, Model *model)
{
    GltfDocument *document = &reader->document;
    size_t chosen = NO_INDEX;
    for (size_t i = 0; i < reader->nodes.count; i++) {
        const GltfNode *node = &reader->nodes.items[i];
        const size_t index = get_index(document, node->json, "camera", "cameras");
        if (node->is_shown && index < chosen && is_wanted(document, node, index, model->camera)) {
            chosen = index;
            reader->camera_node = i;
        }
    }
    model->has_camera = chosen != NO_INDEX;
    if (model->has_camera) {
        read_lens(document, json_array_get(document_list(document, "cameras"), chosen), model,
                  &reader->scene->camera);
    } else if (model->camera) {
        refuse_choice(document, model->camera);
    }
}

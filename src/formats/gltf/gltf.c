/* Runs the steps that turn a glTF document into a scene, and poses it when it animates. */
#include "formats/gltf/gltf.h"

#include "formats/gltf/reader.h"

static void destroy_reader(Animator *animator)
{
    GltfReader *reader = (GltfReader *)animator;
    for (size_t i = 0; i < reader->nodes.count; i++) {
        ARRAY_FREE(&reader->nodes.items[i].weights);
        ARRAY_FREE(&reader->nodes.items[i].instances);
    }
    for (size_t i = 0; i < reader->images.count; i++) {
        memory_free(reader->images.items[i]);
    }
    ARRAY_FREE(&reader->nodes);
    ARRAY_FREE(&reader->order);
    ARRAY_FREE(&reader->sources);
    ARRAY_FREE(&reader->meshes);
    ARRAY_FREE(&reader->shaders);
    ARRAY_FREE(&reader->images);
    ARRAY_FREE(&reader->animations);
    document_close(&reader->document);
    memory_free(reader);
}

static bool pose_scene(Animator *animator, float seconds, Error *error)
{
    GltfReader *reader = (GltfReader *)animator;
    if (reader->document.failed) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: an earlier pose failed", reader->document.path);
    }
    reader->document.error = error;
    animations_apply(reader, seconds);
    objects_place(reader);
    return !reader->document.failed;
}

static bool make_tables(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    const size_t meshes = json_array_size(document_list(document, "meshes"));
    const size_t materials = json_array_size(document_list(document, "materials"));
    const size_t images = json_array_size(document_list(document, "images"));
    return document_check(
        document, ARRAY_RESIZE(&reader->meshes, meshes, document->error) &&
                      ARRAY_RESIZE(&reader->shaders, 2 * (materials + 1), document->error) &&
                      ARRAY_RESIZE(&reader->images, images, document->error));
}

bool gltf_read(Model *model, Scene *scene, Error *error)
{
    GltfReader *reader = NEW(GltfReader, 1, error);
    if (!reader) {
        return false;
    }
    *reader = (GltfReader){{pose_scene, destroy_reader}, .scene = scene, .camera_node = NO_INDEX};
    document_open(&reader->document, model->path, model->log, error);
    reader->document.sources = &scene->sources;
    if (make_tables(reader)) {
        nodes_read(reader);
        objects_add(reader);
        lights_add(reader);
        camera_choose(reader, model);
        animations_choose(reader);
        objects_place(reader);
        meshes_open_shells(reader);
        lights_expose(reader);
    }
    model->has_light = scene->lights.count > 0;
    const bool ok = !reader->document.failed;
    if (ok && reader->animations.count) {
        reader->document.log = NULL;
        scene->animator = &reader->animator;
    } else {
        destroy_reader(&reader->animator);
    }
    return ok;
}

/* Parses STL files, as text or binary. Their normals only repeat their faces', and are not read. */
#include "formats/mesh/material.h"
#include "formats/mesh/polygons.h"
#include "formats/mesh/readers.h"
#include "formats/mesh/scan.h"

#include <string.h>

enum { STL_HEADER = 84, STL_FACET = 50, STL_NORMAL = 12 };

/* Makes a face of the vertices that have come since the last. */
static bool end_face(const Scanner *scan, Geometry *mesh)
{
    const size_t size = mesh->positions.count / 3 - mesh->corners.count;
    bool ok = size >= 3 || scan_refuse(scan, "a facet has only %zu vertices", size);
    for (size_t i = 0; ok && i < size; i++) {
        const uint32_t vertex = (uint32_t)mesh->corners.count;
        ok = ARRAY_PUSH(&mesh->corners, vertex, scan->error);
    }
    return ok && ARRAY_PUSH(&mesh->face_sizes, (uint32_t)size, scan->error);
}

/* The mesh takes the name of the first solid. What follows "endsolid" is a name too. */
static bool read_line(Scanner *scan, Geometry *mesh, bool *has_ended)
{
    bool ok = true;
    for (Token word = scan_word(scan); ok && word.length; word = scan_word(scan)) {
        float position[3];
        if (word_is(word, "solid")) {
            return mesh->name || (mesh->name = scan_name(scan));
        }
        if (word_is(word, "endsolid")) {
            *has_ended = true;
            return true;
        }
        if (word_is(word, "vertex")) {
            *has_ended = false;
            ok = scan_floats(scan, position, 3) &&
                 ARRAY_APPEND(&mesh->positions, position, 3, scan->error);
        } else if (word_is(word, "endloop") || word_is(word, "endfacet")) {
            ok = mesh->positions.count == 3 * mesh->corners.count || end_face(scan, mesh);
        }
    }
    return ok;
}

static bool read_text(Scanner *scan, Geometry *mesh)
{
    bool has_ended = false;
    do {
        if (!read_line(scan, mesh, &has_ended)) {
            return false;
        }
    } while (scan_line(scan));
    return has_ended || scan_refuse(scan, "the file is cut off before its \"endsolid\"");
}

static bool read_binary(Scanner *scan, Geometry *mesh)
{
    const size_t size = (size_t)(scan->end - scan->at);
    uint32_t facets = 0;
    if (size >= STL_HEADER) {
        memcpy(&facets, scan->at + STL_HEADER - sizeof facets, sizeof facets);
    }
    const uint64_t needed = STL_HEADER + (uint64_t)facets * STL_FACET;
    scan->line = 0;
    bool ok = size >= needed ||
              scan_refuse(scan, "the file is cut off: it has %zu bytes, and %u triangles take %llu",
                          size, facets, (unsigned long long)needed);
    for (size_t i = 0; ok && i < facets; i++) {
        ok = ARRAY_APPEND(&mesh->positions, scan->at + STL_HEADER + i * STL_FACET + STL_NORMAL, 9,
                          scan->error) &&
             end_face(scan, mesh);
    }
    return ok;
}

bool stl_read(Model *model, Scene *scene, Error *error)
{
    ByteArray contents = {0};
    if (!model_read_contents(model, &contents, error)) {
        return false;
    }
    Scanner scan = scan_start(model->path, &contents, error);
    /* A binary file may start with "solid" too, but has zeros in it. */
    const bool is_text = strlen(scan.at) == contents.count;
    const ModelMaterial material = material_bare(false);
    Geometry *mesh = scene_add_geometry(scene, GEOMETRY_MESH, error);
    const bool ok = mesh && (is_text ? read_text : read_binary)(&scan, mesh);
    ARRAY_FREE(&contents);
    return ok && ARRAY_PUSH(&mesh->shaders, (uint32_t)scene->shaders.count, error) &&
           material_build(&material, "DefaultMaterial", scene, error) &&
           polygons_finish(model, mesh, error) &&
           polygons_place(scene, 0, mesh->name ? mesh->name : "", transform_identity(), error);
}

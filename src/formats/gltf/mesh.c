/* Primitives become triangle meshes. */
#include "formats/gltf/reader.h"

#include "kernel/data/ray_flags.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

/* Which of the primitive's indices a corner takes. */
static size_t index_of_corner(size_t mode, size_t triangle, size_t corner)
{
    if (mode == MODE_STRIP) {
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    }
    if (mode == MODE_FAN) {
        return corner == 2 ? 0 : triangle + corner + 1;
    }
    return 3 * triangle + corner;
}

/* Many primitives may share one long array of vertices, so each keeps only the span it uses. */
static IndexRange read_corners(GltfDocument *document, const Accessor *indices, size_t mode,
                               size_t vertex_count, UintArray *corners)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < corners->count; i++) {
        const size_t at = index_of_corner(mode, i / 3, i % 3);
        const uint32_t vertex = indices ? accessor_index(indices, at, 0) : (uint32_t)at;
        if (indices && vertex >= vertex_count) {
            document_refuse(document, indices->json, NULL,
                            "index %u (entry %zu) is out of range: there are only %zu vertices",
                            vertex, at, vertex_count);
            return (IndexRange){0};
        }
        corners->items[i] = vertex;
        low = MIN(low, vertex);
        high = MAX(high, vertex);
    }
    for (size_t i = 0; i < corners->count; i++) {
        corners->items[i] -= low;
    }
    return (IndexRange){low, (size_t)high - low + 1};
}

static void add_geometry(GltfReader *reader, const json_t *mesh, GeometrySource source, size_t mode)
{
    GltfDocument *document = &reader->document;
    const json_t *attributes = get_object(document, source.primitive, "attributes");
    const Accessor *positions = get_accessor(document, attributes, "POSITION", 3, 3);
    const Accessor *indices = get_accessor(document, source.primitive, "indices", 1, 1);
    const size_t count = !positions ? 0 : indices ? indices->count : positions->count;
    if (count < 3 || (mode == MODE_TRIANGLES && count % 3)) {
        document_warn(document, source.primitive, NULL, "%zu vertices do not make whole triangles",
                      count);
    }
    const uint32_t shader = material_shader(reader, source.primitive);
    if (count < 3 || document->failed) {
        return;
    }
    const size_t triangles = mode == MODE_TRIANGLES ? count / 3 : count - 2;
    Error *error = document->error;
    Geometry *geometry = scene_add_geometry(reader->scene, GEOMETRY_MESH, error);
    if (!geometry) {
        document_check(document, false);
        return;
    }
    geometry->name = string_copy(get_text(document, mesh, "name", "mesh"), error);
    if (!document_check(document, geometry->name && ARRAY_PUSH(&geometry->shaders, shader, error) &&
                                      ARRAY_RESIZE(&geometry->face_sizes, triangles, error) &&
                                      ARRAY_RESIZE(&geometry->corners, 3 * triangles, error))) {
        return;
    }
    for (size_t i = 0; i < triangles; i++) {
        geometry->face_sizes.items[i] = 3;
    }
    source.vertices = read_corners(document, indices, mode, positions->count, &geometry->corners);
    document_check(document, ARRAY_PUSH(&reader->sources, source, document->error));
}

/* Returns whether the primitive needed it; a file may hold plain data too. */
static bool decompress(GltfDocument *document, const json_t *primitive)
{
    const json_t *draco = get_extension(document, primitive, "KHR_draco_mesh_compression");
    const json_t *attributes = get_object(document, primitive, "attributes");
    const json_t *positions = get_linked(document, attributes, "POSITION", "accessors");
    if (!draco || json_object_get(positions, "bufferView")) {
        return false;
    }
    draco_decode(document, primitive, draco);
    return true;
}

IndexRange mesh_add_geometries(GltfReader *reader, const json_t *mesh)
{
    GltfDocument *document = &reader->document;
    const json_t *primitives = get_objects(document, mesh, "primitives");
    const size_t first = reader->sources.count;
    for (size_t i = 0; i < json_array_size(primitives) && !document->failed; i++) {
        GeometrySource source = {.primitive = json_array_get(primitives, i)};
        const size_t mode = get_size(document, source.primitive, "mode", MODE_TRIANGLES);
        if (mode > MODE_FAN) {
            document_refuse(document, source.primitive, "mode", "%zu is not a mode", mode);
        } else if (mode < MODE_TRIANGLES) {
            document_warn(document, source.primitive, NULL,
                          "points and lines have no area, and are not drawn");
        } else {
            const bool is_draco = decompress(document, source.primitive);
            add_geometry(reader, mesh, source, is_draco ? MODE_TRIANGLES : mode);
        }
    }
    return (IndexRange){first, reader->sources.count - first};
}

/* Closed, in that its faces' areas cancel, and with a negative volume. */
static bool is_inside_out(const Geometry *geometry)
{
    const Vec3 *positions = (const Vec3 *)geometry->positions.items;
    const uint32_t *corners = geometry->corners.items;
    double area = 0, volume = 0, net[3] = {0};
    for (size_t i = 0; i < geometry->corners.count; i += 3) {
        const Vec3 first = positions[corners[i]];
        const Vec3 normal = vec3_cross(vec3_subtract(positions[corners[i + 1]], first),
                                       vec3_subtract(positions[corners[i + 2]], first));
        area += vec3_length(normal);
        volume += vec3_dot(normal, vec3_subtract(first, positions[0]));
        for (int axis = 0; axis < 3; axis++) {
            net[axis] += vec3_component(normal, axis);
        }
    }
    return fabs(net[0]) + fabs(net[1]) + fabs(net[2]) < 1e-3 * area &&
           volume < -1e-3 * area * sqrt(area);
}

void meshes_open_shells(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    Scene *scene = reader->scene;
    for (size_t i = 0; i < reader->sources.count && !document->failed; i++) {
        GeometrySource *source = &reader->sources.items[i];
        const json_t *material = get_linked(document, source->primitive, "material", "materials");
        source->is_shell = !get_flag(document, material, "doubleSided", false) &&
                           is_inside_out(&scene->geometries.items[i]);
    }
    for (size_t i = 0; i < scene->objects.count && !document->failed; i++) {
        Object *object = &scene->objects.items[i];
        if (reader->sources.items[object->geometry].is_shell) {
            object->visibility &= ~(uint32_t)RAY_SHADOW;
        }
    }
}

/* Gives each object of an OBJ file its own vertices, attributes and shaders. */
#include "formats/mesh/obj_file.h"
#include "formats/mesh/polygons.h"

/* Where one of the file's vertices or shaders is in the geometry that used it last. */
typedef struct ObjLocal {
    uint32_t geometry; /* From 1. */
    uint32_t index;
} ObjLocal;

typedef struct ObjBuilder {
    const ObjFile *file;
    Scene *scene;
    Error *error;
    ObjLocal *vertices;
    /* For each material, and then for none with vertex colours. Shaders are zero until built. */
    ObjLocal *slots;
    uint32_t *shaders;
    Geometry *mesh;
    const ObjCorner *corners; /* The mesh's. */
} ObjBuilder;

static bool has_color(const ObjFile *file, size_t vertex)
{
    return 4 * vertex < file->colors.count && file->colors.items[4 * vertex + 3] != 0;
}

static bool add_vertices(ObjBuilder *builder, size_t corner_count)
{
    static const float white[4] = {1, 1, 1, 1};
    const ObjFile *file = builder->file;
    Geometry *mesh = builder->mesh;
    const uint32_t stamp = (uint32_t)builder->scene->geometries.count;
    bool is_colored = false;
    for (size_t i = 0; i < corner_count; i++) {
        is_colored |= has_color(file, builder->corners[i].numbers[OBJ_POSITIONS] - 1);
    }
    FloatArray colors = {0};
    bool ok = ARRAY_RESIZE(&mesh->corners, corner_count, builder->error);
    for (size_t i = 0; ok && i < corner_count; i++) {
        const size_t vertex = builder->corners[i].numbers[OBJ_POSITIONS] - 1;
        ObjLocal *local = &builder->vertices[vertex];
        if (local->geometry != stamp) {
            *local = (ObjLocal){stamp, (uint32_t)(mesh->positions.count / 3)};
            const float *color = has_color(file, vertex) ? file->colors.items + 4 * vertex : white;
            ok = ARRAY_APPEND(&mesh->positions, file->lists[OBJ_POSITIONS].items + 3 * vertex, 3,
                              builder->error) &&
                 (!is_colored || ARRAY_APPEND(&colors, color, 4, builder->error));
        }
        mesh->corners.items[i] = local->index;
    }
    ok = ok &&
         polygons_take_attribute(mesh, COLOR_ATTRIBUTE, DOMAIN_VERTEX, 4, &colors, builder->error);
    ARRAY_FREE(&colors);
    return ok;
}

/* Only if some corner has a value. The others get zero. */
static bool add_corner_attribute(ObjBuilder *builder, ObjList list, const char *name)
{
    const FloatArray *source = &builder->file->lists[list];
    const size_t width = obj_list_width(list), count = builder->mesh->corners.count;
    FloatArray values = {0};
    bool ok = true;
    for (size_t i = 0; ok && source->count && i < count; i++) {
        const size_t number = builder->corners[i].numbers[list];
        ok = !number || ARRAY_RESIZE(&values, count * width, builder->error);
        for (size_t k = 0; ok && number && k < width; k++) {
            values.items[i * width + k] = source->items[(number - 1) * width + k];
        }
    }
    ok = ok && polygons_take_attribute(builder->mesh, name, DOMAIN_CORNER, (int)width, &values,
                                       builder->error);
    ARRAY_FREE(&values);
    return ok;
}

/* A material that no library defines counts as none. */
static bool find_slot(ObjBuilder *builder, uint32_t number, uint32_t *slot)
{
    const ObjFile *file = builder->file;
    Geometry *mesh = builder->mesh;
    const char *name = number ? file->material_names.items[number - 1] : "";
    size_t index = 0;
    const bool is_defined = number && name_map_find(&file->library.names, name, &index);
    const bool is_colored = !is_defined && attribute_find(&mesh->attributes, COLOR_ATTRIBUTE);
    const size_t key = is_colored ? file->material_names.count + 1 : number;
    if (!builder->shaders[key]) {
        const ModelMaterial material =
            is_defined ? file->library.materials.items[index] : material_bare(is_colored);
        builder->shaders[key] = (uint32_t)builder->scene->shaders.count;
        if (!material_build(&material, name, builder->scene, builder->error)) {
            return false;
        }
    }
    const uint32_t stamp = (uint32_t)builder->scene->geometries.count;
    const bool is_new = builder->slots[key].geometry != stamp;
    if (is_new) {
        builder->slots[key] = (ObjLocal){stamp, (uint32_t)mesh->shaders.count};
    }
    *slot = builder->slots[key].index;
    return !is_new || ARRAY_PUSH(&mesh->shaders, builder->shaders[key], builder->error);
}

/* Normals that a face states hold whatever its smoothing group. */
static bool has_normal(const ObjFile *file, ObjCorner corner)
{
    const size_t number = corner.numbers[OBJ_NORMALS];
    const FloatArray *normals = &file->lists[OBJ_NORMALS];
    return number && normals->count && vec3_length(((const Vec3 *)normals->items)[number - 1]) > 0;
}

static bool add_faces(ObjBuilder *builder, const ObjFace *faces, size_t count)
{
    Geometry *mesh = builder->mesh;
    bool ok = ARRAY_RESIZE(&mesh->face_sizes, count, builder->error) &&
              ARRAY_RESIZE(&mesh->face_shaders, count, builder->error) &&
              ARRAY_RESIZE(&mesh->face_smooth, count, builder->error);
    uint32_t slot = 0;
    for (size_t i = 0, corner = 0; ok && i < count; corner += faces[i++].size) {
        ok = (i && faces[i].material == faces[i - 1].material) ||
             find_slot(builder, faces[i].material, &slot);
        mesh->face_sizes.items[i] = faces[i].size;
        mesh->face_shaders.items[i] = slot;
        mesh->face_smooth.items[i] =
            faces[i].is_smooth || has_normal(builder->file, builder->corners[corner]);
    }
    return ok;
}

static bool add_object(ObjBuilder *builder, const Model *model, ObjObject object, ObjObject next)
{
    const ObjFile *file = builder->file;
    Scene *scene = builder->scene;
    Geometry *mesh = builder->mesh = scene_add_geometry(scene, GEOMETRY_MESH, builder->error);
    builder->corners = file->corners.items + object.first_corner;
    return mesh && (mesh->name = string_copy(object.name, builder->error)) &&
           add_vertices(builder, next.first_corner - object.first_corner) &&
           add_corner_attribute(builder, OBJ_NORMALS, ATTRIBUTE_NORMAL) &&
           add_corner_attribute(builder, OBJ_UVS, ATTRIBUTE_UV) &&
           add_faces(builder, file->faces.items + object.first_face,
                     next.first_face - object.first_face) &&
           polygons_finish(model, mesh, builder->error) &&
           polygons_place(scene, scene->geometries.count - 1, object.name, transform_from_y_up(),
                          builder->error);
}

bool obj_add_objects(const ObjFile *file, const Model *model, Scene *scene, Error *error)
{
    const size_t keys = file->material_names.count + 2;
    ObjBuilder builder = {.file = file, .scene = scene, .error = error};
    bool ok = (builder.vertices = NEW(ObjLocal, file->lists[OBJ_POSITIONS].count / 3, error)) &&
              (builder.slots = NEW(ObjLocal, keys, error)) &&
              (builder.shaders = NEW(uint32_t, keys, error));
    const ObjObject end = {NULL, file->faces.count, file->corners.count};
    for (size_t i = 0; ok && i < file->objects.count; i++) {
        const ObjObject object = file->objects.items[i];
        const ObjObject next = i + 1 < file->objects.count ? file->objects.items[i + 1] : end;
        ok = object.first_face == next.first_face || add_object(&builder, model, object, next);
    }
    memory_free(builder.vertices);
    memory_free(builder.slots);
    memory_free(builder.shaders);
    return ok;
}

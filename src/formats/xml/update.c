/* Updates. The file is read into a new scene, in which <keep> borrows the earlier scene's items
 * byte for byte. Only once nothing can fail do they change owners, so a bad update changes nothing.
 */
#include "formats/xml/reader.h"

#include <string.h>

#define NO_REMAP UINT32_MAX

/* One of a scene's arrays, whatever its items are. */
typedef struct SceneArray {
    void *items; /* Points at the array's pointer. */
    size_t *count, *capacity;
    size_t size;
} SceneArray;

static const ScenePart LIST_PARTS[SCENE_LISTS] = {PART_SHADERS, PART_GEOMETRIES, PART_OBJECTS,
                                                  PART_LIGHTS, PART_IMAGES};

static SceneArray list_of(Scene *scene, SceneList list)
{
    const SceneArray lists[SCENE_LISTS] = {{ARRAY_PARTS(&scene->shaders)},
                                           {ARRAY_PARTS(&scene->geometries)},
                                           {ARRAY_PARTS(&scene->objects)},
                                           {ARRAY_PARTS(&scene->lights)},
                                           {ARRAY_PARTS(&scene->images)}};
    return lists[list];
}

static char *item_at(SceneArray list, size_t index)
{
    char *items = NULL;
    memcpy((void *)&items, list.items, sizeof items);
    return items + index * list.size;
}

static ListCounts mark_now(Scene *scene)
{
    ListCounts mark;
    for (int list = 0; list < SCENE_LISTS; list++) {
        mark.counts[list] = (uint32_t)*list_of(scene, list).count;
    }
    return mark;
}

bool mark_element(XmlReader *reader)
{
    const ListCounts mark = mark_now(reader->scene);
    return ARRAY_PUSH(&reader->scene->element_starts, mark, reader->error);
}

static bool borrow(XmlReader *reader, SceneList list, size_t begin, size_t end)
{
    const SceneArray from = list_of(reader->earlier, list);
    const SceneArray to = list_of(reader->scene, list);
    const BorrowedRange range = {list, begin, *to.count, end - begin};
    /* Room comes first, since an item that is copied and not noted would be freed twice. */
    return !range.count || (array_reserve(ARRAY_PARTS(&reader->borrowed), 1, reader->error) &&
                            array_append(to.items, to.count, to.capacity, to.size,
                                         item_at(from, begin), range.count, reader->error) &&
                            ARRAY_PUSH(&reader->borrowed, range, reader->error));
}

/* What comes after may use the kept items' names, under the rules for new ones. */
static bool declare_names(XmlReader *reader, const ListCounts *start)
{
    const Scene *scene = reader->scene;
    bool ok = true;
    for (size_t i = start->counts[LIST_SHADERS]; ok && i < scene->shaders.count; i++) {
        const char *id = scene->shaders.items[i].id;
        ok = !id || name_map_find(&reader->shaders, id, NULL) ||
             name_map_set(&reader->shaders, id, i, reader->error);
    }
    for (size_t i = start->counts[LIST_GEOMETRIES]; ok && i < scene->geometries.count; i++) {
        const char *name = scene->geometries.items[i].name;
        ok = !name || name_map_set(&reader->geometries, name, i, reader->error);
    }
    for (size_t i = start->counts[LIST_IMAGES]; ok && i < scene->images.count; i++) {
        ok = declare_image(reader, scene->images.items[i].name);
    }
    return ok;
}

static bool keep_elements(XmlReader *reader, size_t first, size_t count)
{
    const ListCounts *marks = &reader->earlier->element_starts.items[first];
    const ListCounts start = mark_now(reader->scene);
    bool ok = check_object_room(reader,
                                marks[count].counts[LIST_OBJECTS] - marks[0].counts[LIST_OBJECTS]);
    for (int list = 0; ok && list < SCENE_LISTS; list++) {
        ok = borrow(reader, list, marks[0].counts[list], marks[count].counts[list]);
    }
    reader->scene->element_starts.count--; /* The kept elements are counted instead of this one. */
    for (size_t i = 0; ok && i < count; i++) {
        if (reader->is_kept.items[first + i]++) {
            return REFUSE(reader, "element %zu is kept twice", first + i);
        }
        ListCounts mark = start;
        for (int list = 0; list < SCENE_LISTS; list++) {
            mark.counts[list] += marks[i].counts[list] - marks[0].counts[list];
        }
        ok = ARRAY_PUSH(&reader->scene->element_starts, mark, reader->error);
    }
    return ok && declare_names(reader, &start);
}

bool read_keep(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    (void)scope;
    if (!reader->earlier || !reader_is_at_top(reader)) {
        return REFUSE(reader, "<keep> can stand only in an update, directly inside its root");
    }
    const size_t marks = reader->earlier->element_starts.count;
    const size_t known = marks ? marks - 1 : 0;
    int first = 0;
    int count = 1;
    if (!element_require(reader, element, "first") ||
        !element_integer(reader, element, "first", 0, INT32_MAX, &first) ||
        !element_integer(reader, element, "count", 1, INT32_MAX, &count)) {
        return false;
    }
    const size_t end = (size_t)first + (size_t)count;
    if (end > known) {
        return REFUSE(reader, "element %zu cannot be kept: the scene has %zu", end - 1, known);
    }
    return ARRAY_RESIZE(&reader->is_kept, known, reader->error) &&
           keep_elements(reader, (size_t)first, (size_t)count);
}

/* For each earlier shader or geometry: itself if it is kept, else the new one of its name. */
static bool build_remap(XmlReader *reader, SceneList list, UintArray *remap)
{
    Scene *earlier = reader->earlier;
    if (!ARRAY_RESIZE(remap, *list_of(earlier, list).count, reader->error)) {
        return false;
    }
    const bool of_shaders = list == LIST_SHADERS;
    for (size_t i = 0; i < remap->count; i++) {
        const char *name =
            of_shaders ? earlier->shaders.items[i].id : earlier->geometries.items[i].name;
        size_t new_index = of_shaders && i < BUILT_IN_SHADERS ? i : NO_REMAP;
        if (name) {
            name_map_find(of_shaders ? &reader->shaders : &reader->geometries, name, &new_index);
        }
        remap->items[i] = (uint32_t)new_index;
    }
    for (size_t i = 0; i < reader->borrowed.count; i++) {
        const BorrowedRange *range = &reader->borrowed.items[i];
        for (size_t k = 0; range->list == list && k < range->count; k++) {
            remap->items[range->from + k] = (uint32_t)(range->to + k);
        }
    }
    return true;
}

typedef struct RelinkJob {
    XmlReader *reader;
    UintArray remap[LIST_GEOMETRIES + 1];
    bool is_final; /* The first pass only checks. */
    bool has_changed[SCENE_LISTS];
} RelinkJob;

static bool relink(RelinkJob *job, SceneList user, SceneList used, uint32_t *index)
{
    const uint32_t new_index = job->remap[used].items[*index];
    if (new_index == NO_REMAP) {
        const Scene *earlier = job->reader->earlier;
        const char *name = used == LIST_SHADERS ? earlier->shaders.items[*index].id
                                                : earlier->geometries.items[*index].name;
        return REFUSE(job->reader, "what is kept uses the %s \"%s\", which is gone",
                      used == LIST_SHADERS ? "shader" : "geometry", name ? name : "");
    }
    job->has_changed[user] |= new_index != *index;
    *index = job->is_final ? new_index : *index;
    return true;
}

static bool relink_item(RelinkJob *job, SceneList list, size_t index)
{
    Scene *scene = job->reader->scene;
    if (list == LIST_LIGHTS) {
        return relink(job, list, LIST_SHADERS, &scene->lights.items[index].shader);
    }
    if (list == LIST_OBJECTS) {
        int32_t *geometry = &scene->objects.items[index].geometry;
        return *geometry < 0 || relink(job, list, LIST_GEOMETRIES, (uint32_t *)geometry);
    }
    bool ok = true;
    if (list == LIST_GEOMETRIES) {
        const UintArray *shaders = &scene->geometries.items[index].shaders;
        for (size_t i = 0; ok && i < shaders->count; i++) {
            ok = relink(job, list, LIST_SHADERS, &shaders->items[i]);
        }
    }
    return ok;
}

static bool relink_borrowed(RelinkJob *job)
{
    bool ok = true;
    for (size_t i = 0; i < job->reader->borrowed.count; i++) {
        const BorrowedRange *range = &job->reader->borrowed.items[i];
        for (size_t k = 0; ok && k < range->count; k++) {
            ok = relink_item(job, range->list, range->to + k);
        }
    }
    return ok;
}

/* A list is unchanged only if all of it is kept, and in the same places. */
static void count_revisions(const XmlReader *reader, const bool *has_changed)
{
    size_t in_place[SCENE_LISTS] = {[LIST_SHADERS] = BUILT_IN_SHADERS};
    for (size_t i = 0; i < reader->borrowed.count; i++) {
        const BorrowedRange *range = &reader->borrowed.items[i];
        in_place[range->list] += range->from == range->to ? range->count : 0;
    }
    unsigned parts = reader->given_parts;
    for (int list = 0; list < SCENE_LISTS; list++) {
        if (has_changed[list] || in_place[list] != *list_of(reader->scene, list).count ||
            in_place[list] != *list_of(reader->earlier, list).count) {
            parts |= 1U << LIST_PARTS[list];
        }
    }
    parts |= parts & 1U << PART_BACKGROUND ? 1U << PART_SHADERS : 0;
    for (int part = 0; part < SCENE_PARTS; part++) {
        reader->scene->revisions[part] = reader->earlier->revisions[part] + (parts >> part & 1);
    }
}

#define EXCHANGE(type, a, b)   \
    do {                       \
        const type held = (a); \
        (a) = (b);             \
        (b) = held;            \
    } while (0)

static void keep_omitted_settings(Scene *scene, Scene *earlier, unsigned given)
{
    if (!(given & 1U << PART_INTEGRATOR)) {
        EXCHANGE(Integrator, scene->integrator, earlier->integrator);
    }
    if (!(given & 1U << PART_FILM)) {
        EXCHANGE(FilmSettings, scene->film, earlier->film);
    }
    if (!(given & 1U << PART_CAMERA)) {
        EXCHANGE(Camera, scene->camera, earlier->camera);
    }
    const bool keeps_world = !(given & 1U << PART_BACKGROUND);
    if (keeps_world) {
        EXCHANGE(Background, scene->background, earlier->background);
    }
    for (size_t i = 0; i < BUILT_IN_SHADERS; i++) {
        if (keeps_world || i != SHADER_DEFAULT_BACKGROUND) {
            EXCHANGE(Shader, scene->shaders.items[i], earlier->shaders.items[i]);
        }
    }
    if (!(given & 1U << PART_TIME)) {
        scene->frame = earlier->frame;
        scene->seconds = earlier->seconds;
    }
}

/* Whichever scene is about to be destroyed forgets the items that both hold. */
static void end_borrowing(const XmlReader *reader, bool has_succeeded)
{
    for (size_t i = 0; i < reader->borrowed.count; i++) {
        const BorrowedRange *range = &reader->borrowed.items[i];
        const SceneArray list =
            list_of(has_succeeded ? reader->earlier : reader->scene, range->list);
        memset(item_at(list, has_succeeded ? range->from : range->to), 0, range->count * list.size);
    }
}

bool update_finish(XmlReader *reader, const char *path, bool was_read)
{
    RelinkJob job = {.reader = reader};
    const bool ok = was_read && build_remap(reader, LIST_SHADERS, &job.remap[LIST_SHADERS]) &&
                    build_remap(reader, LIST_GEOMETRIES, &job.remap[LIST_GEOMETRIES]) &&
                    relink_borrowed(&job);
    if (was_read && !ok) {
        error_prefix(reader->error, "%s: ", path);
    }
    if (ok) {
        job.is_final = true;
        relink_borrowed(&job);
        count_revisions(reader, job.has_changed);
        keep_omitted_settings(reader->scene, reader->earlier, reader->given_parts);
    }
    end_borrowing(reader, ok);
    if (ok) {
        reader->scene->serial = reader->earlier->serial;
        EXCHANGE(Scene, *reader->scene, *reader->earlier);
    }
    ARRAY_FREE(&job.remap[LIST_SHADERS]);
    ARRAY_FREE(&job.remap[LIST_GEOMETRIES]);
    ARRAY_FREE(&reader->borrowed);
    ARRAY_FREE(&reader->is_kept);
    return ok;
}

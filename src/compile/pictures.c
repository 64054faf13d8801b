#include "compile/pictures.h"

#include <sys/stat.h>

/* A file is taken to be the same while its size and times are. */
static uint64_t picture_key(const Scene *scene, const Kept *kept, const Texture *texture)
{
    const EmbeddedImage *embedded = embedded_image(scene, texture->path);
    struct stat file;
    uint64_t key = 0;
    if (embedded) {
        key = kept->images.of.items[embedded - scene->images.items];
    } else if (stat(texture->path, &file) == 0) {
        const int64_t marks[] = {(int64_t)file.st_dev, (int64_t)file.st_ino, file.st_size,
                                 file.st_mtim.tv_sec,  file.st_mtim.tv_nsec, file.st_ctim.tv_sec,
                                 file.st_ctim.tv_nsec};
        HASH_VALUE(&key, marks);
    } else {
        return 0;
    }
    const int reading[] = {(int)texture->color_space, texture->alpha_type};
    HASH_VALUE(&key, reading);
    return key;
}

static void match(TextureSet *set, Kept *kept)
{
    for (size_t i = 0; i < kept->pictures.count; i++) {
        kept->pictures.items[i].is_used = false;
    }
    for (size_t i = 0; i < set->textures.count; i++) {
        Texture *texture = &set->textures.items[i];
        texture->picture = NONE;
        for (uint32_t k = 0; texture->key && k < kept->pictures.count; k++) {
            if (kept->pictures.items[k].key == texture->key) {
                kept->pictures.items[k].is_used = true;
                texture->picture = k;
                break;
            }
        }
    }
}

static void tidy_pictures(CompiledScene *compiled, uint64_t spare)
{
    KeptPicture *pictures = compiled->kept.pictures.items;
    const size_t count = compiled->kept.pictures.count;
    Tidying tidying = {.spare = spare};
    size_t staying = count;
    for (size_t i = count; i--;) {
        const uint64_t bytes = pictures[i].texels.count * sizeof *compiled->texels.items;
        const bool is_last_stand_in = !pictures[i].key && staying == i + 1;
        if (is_last_stand_in || tidying_starts_here(&tidying, bytes, pictures[i].is_used)) {
            staying = i;
        }
    }
    KEPT_CUT(compiled, texels, staying ? extent_end(pictures[staying - 1].texels) : 0);
    for (size_t i = staying; i < count; i++) {
        if (pictures[i].is_used) {
            KEPT_SLIDE(compiled, texels, &pictures[i].texels);
            pictures[staying++] = pictures[i];
        }
    }
    compiled->kept.pictures.count = staying;
}

bool pictures_find(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    Kept *kept = &compiled->kept;
    if (!digests_update(&kept->images, set->scene, PART_IMAGES, options->threads, error)) {
        return false;
    }
    for (size_t i = 0; i < set->textures.count; i++) {
        Texture *texture = &set->textures.items[i];
        texture->key = texture->used ? picture_key(set->scene, kept, texture) : 0;
    }
    match(set, kept);
    tidy_pictures(compiled, compile_spare_bytes(options));
    match(set, kept);
    return true;
}

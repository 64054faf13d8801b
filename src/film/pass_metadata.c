/* Frees a render's pass metadata, and lists the types of bake. */
#include "film/pass_metadata.h"

void pass_metadata_release(PassMetadata *metadata)
{
    for (size_t i = 0; i < metadata->light_groups.count; i++) {
        memory_free(metadata->light_groups.items[i]);
    }
    for (size_t i = 0; i < metadata->aovs.count; i++) {
        memory_free(metadata->aovs.items[i].name);
    }
    for (size_t i = 0; i < MATTE_COUNT; i++) {
        memory_free(metadata->manifests[i]);
    }
    ARRAY_FREE(&metadata->light_groups);
    ARRAY_FREE(&metadata->aovs);
    ARRAY_FREE(&metadata->bake.covered);
    *metadata = (PassMetadata){0};
}

const BakeType *bake_type(size_t index)
{
    static const BakeType types[] = {{"combined", "combined"},
                                     {"ao", "ambient_occlusion"},
                                     {"normal", "normal"},
                                     {"object_normal", "normal"},
                                     {"diffuse", "diffuse_direct,diffuse_indirect"},
                                     {"diffuse_color", "diffuse_color"},
                                     {"glossy", "glossy_direct,glossy_indirect"},
                                     {"glossy_color", "glossy_color"},
                                     {"emission", "emission"},
                                     {"roughness", "roughness"}};
    return index < COUNT_OF(types) ? &types[index] : NULL;
}

#include "film/legend.h"

void legend_release(Legend *legend)
{
    for (size_t i = 0; i < legend->light_groups.count; i++) {
        memory_free(legend->light_groups.items[i]);
    }
    for (size_t i = 0; i < legend->aovs.count; i++) {
        memory_free(legend->aovs.items[i].name);
    }
    for (size_t i = 0; i < MATTE_COUNT; i++) {
        memory_free(legend->manifests[i]);
    }
    ARRAY_FREE(&legend->light_groups);
    ARRAY_FREE(&legend->aovs);
    ARRAY_FREE(&legend->bake.covered);
    *legend = (Legend){0};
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

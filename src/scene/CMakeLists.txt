target_sources(cleave_core PRIVATE
    digest.c field.c geometry.c graph.c measure.c name.c node_types.c number.c ranges.c scene.c
    settings.c
    api/geometry.c api/info.c api/item.c api/objects.c api/settings.c api/shaders.c)

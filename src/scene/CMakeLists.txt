target_sources(cleave_core PRIVATE
    bounds.c digest.c field.c geometry.c graph.c name.c node_types.c number.c ranges.c scene.c
    setting_tables.c volume.c
    api/geometry.c api/info.c api/item.c api/objects.c api/settings.c api/shaders.c)

target_sources(cleave_core PRIVATE
    api_info.c field.c geometry.c graph.c measure.c name.c node_types.c number.c ranges.c scene.c
    settings.c)

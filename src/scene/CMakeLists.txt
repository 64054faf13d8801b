target_sources(cleave_core PRIVATE graph.c node_types.c)
target_sources(cleave_core PRIVATE
    api_info.c field.c geometry.c measure.c name.c number.c scene.c settings.c)

target_sources(cleave_core PRIVATE
    attributes.c derived.c dicing.c displace.c objects.c primitives.c
    placement.c shape_cache.c shapes.c)

target_sources(cleave_core PRIVATE
    attributes.c derived.c dicing.c dicing_view.c displace.c objects.c primitives.c
    placement.c shape_cache.c shapes.c)

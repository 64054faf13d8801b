target_sources(cleave_core PRIVATE
    material.c mtl.c obj.c obj_objects.c ply.c ply_header.c polygons.c scan.c stl.c triangulate.c)

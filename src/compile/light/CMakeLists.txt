target_sources(cleave_core PRIVATE
    emitters.c guide.c lamps.c lights.c meshes.c regions.c tree.c visibility.c world.c)

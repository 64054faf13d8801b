foreach(folder bvh cache geometry light mesh shader sky texture volume)
    add_subdirectory(${folder})
endforeach()
target_sources(cleave_core PRIVATE
    camera.c compile.c integrator.c motion.c spectrum.c)

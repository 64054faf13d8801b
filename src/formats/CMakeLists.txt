foreach(format assimp gltf image xml)
    add_subdirectory(${format})
endforeach()
target_sources(cleave_core PRIVATE base64.c builder.c environment.c load.c model.c path.c text.c viewpoint.c)

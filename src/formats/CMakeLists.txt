foreach(format assimp gltf mesh volume xml)
    add_subdirectory(${format})
endforeach()
target_sources(cleave_core PRIVATE
    base64.c environment.c graph_builder.c load.c model.c path.c sources.c text.c viewpoint.c)

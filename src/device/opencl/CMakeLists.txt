pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)

target_sources(cleave_core PRIVATE
    api.c batch.c cache.c context.c discovery.c kernel.c load.c mega.c opencl.c plan.c
    profile.c program.c queue.c services.c source.c split.c tuning.c upload.c variant.c)
target_sources(cleave_core PRIVATE build.c builder_main.c builders.c pacing.c tiles.c watchdog.c)
target_include_directories(cleave_core SYSTEM PUBLIC ${OPENCL_HEADERS})

# Drivers compile the kernel at run time, from a copy of its source inside the library.
set(root ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${root}
    ${root}/kernel/*.h ${root}/kernel/*.cl)
list(FILTER kernel_files EXCLUDE REGEX "/native[/_]")
list(JOIN kernel_files "," joined)
list(TRANSFORM kernel_files PREPEND ${root}/)
set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(OUTPUT kernel_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFILES=${joined} -DOUTPUT=kernel_files.c -P ${script}
    DEPENDS ${kernel_files} ${script}
    COMMENT "Embedding the kernel's source"
    VERBATIM)
add_library(cleave_kernel_files STATIC kernel_files.c)
target_include_directories(cleave_kernel_files PRIVATE ${root} ${PROJECT_SOURCE_DIR}/include)

target_link_libraries(cleave_core PRIVATE cleave_kernel_files PkgConfig::XXHASH)

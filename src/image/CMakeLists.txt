if(CMAKE_C_BYTE_ORDER STREQUAL "BIG_ENDIAN")
    message(FATAL_ERROR "Cleave's file formats need a little-endian processor")
endif()

pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL
    OpenEXR>=3.1 libdeflate libjpeg libpng libwebp zlib)
target_link_libraries(cleave_core PUBLIC PkgConfig::IMAGE_CODECS)
target_sources(cleave_core PRIVATE
    codec.c exr_bridge.cpp exr_part.c exr_read.c exr_write.c hdr.c jpeg.c mip_file.c oiio.c
    png_read.c png_write.c read.c webp.c)
compile_as_cxx(exr_bridge.cpp)

pkg_check_modules(OPENIMAGEIO IMPORTED_TARGET OpenImageIO>=2.4)
if(OPENIMAGEIO_FOUND)
    add_bridge(openimageio oiio_bridge.cpp PkgConfig::OPENIMAGEIO)
endif()

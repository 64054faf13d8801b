/* The names that differ between systems. What they do differently is in posix/ and windows/, which
 * each implement the same headers. Texts and paths are UTF-8 everywhere. */
#ifndef CLEAVE_BASE_SYSTEM_H
#define CLEAVE_BASE_SYSTEM_H

enum { PATH_BYTES = 4096 };

#if defined(_WIN32)
#define PROGRAM_SUFFIX ".exe"
#define PATH_SEPARATORS "/\\"
#define PATH_LIST_SEPARATOR ";"
#define LIBRARY_FILE(name, major) name ".dll"
#define OPENCL_LOADERS "OpenCL.dll"
#define CONDA_LIBRARIES "Library/bin"
#define BLENDER_LIBRARIES "blender.shared" /* From the folder of Blender's program. */
#else
#define PROGRAM_SUFFIX ""
#define PATH_SEPARATORS "/"
#define PATH_LIST_SEPARATOR ":"
#define CONDA_LIBRARIES "lib"
#if defined(__APPLE__)
#define LIBRARY_FILE(name, major) "lib" name "." major ".dylib"
#define OPENCL_LOADERS "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#define BLENDER_LIBRARIES "../Resources/lib"
#else
#define LIBRARY_FILE(name, major) "lib" name ".so." major
#define OPENCL_LOADERS "libOpenCL.so.1", "libOpenCL.so"
#define BLENDER_LIBRARIES "lib"
#endif
#endif

#endif

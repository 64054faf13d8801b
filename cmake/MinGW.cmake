# The toolchain of scripts/windows: this machine's clang and lld, with Debian's mingw-w64 for the
# Universal C Runtime. scripts/windows_libraries.py fills the two folders.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

cmake_path(SET toolchains NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.venv-drivers)
set(libraries ${toolchains}/windows-libraries)
set(triple x86_64-w64-mingw32ucrt)
set(mingw ${toolchains}/mingw/usr/${triple})
set(gcc ${toolchains}/mingw/usr/lib/gcc/${triple}/14)

set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_RC_COMPILER llvm-rc)
set(CMAKE_RC_FLAGS_INIT -I${mingw}/include)
set(CMAKE_ASM_NASM_OBJECT_FORMAT win64)

# C has the C++ flags too, since the bridges are compiled as C with -xc++.
# GCC built its C++ library with emulated thread-local storage.
set(flags "-nostdlibinc -cxx-isystem ${gcc}/include/c++ -cxx-isystem ${gcc}/include/c++/${triple}")
string(APPEND flags " -idirafter ${mingw}/include -idirafter ${libraries}/include")
string(APPEND flags " -Qunused-arguments -femulated-tls -ffunction-sections -fdata-sections")
set(CMAKE_C_FLAGS_INIT "${flags}")
set(CMAKE_CXX_FLAGS_INIT "${flags}")

# Everything but Windows' own libraries is linked in, so that no other DLL has to be found.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static -pthread -Wl,--gc-sections \
--sysroot=${mingw} -B${mingw}/lib -B${gcc} -L${mingw}/lib -L${gcc} -L${libraries}/lib")
endforeach()

set(CMAKE_FIND_ROOT_PATH ${libraries})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/lib/pkgconfig:${libraries}/share/pkgconfig)
set(PKG_CONFIG_ARGN --static)

# What the compiler and the linker are told differently on Linux, Windows and macOS.
if(WIN32)
    # Windows 10, files past 2 GiB, and the stack that Linux gives a program.
    target_compile_definitions(cleave_settings INTERFACE
        _WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64 _USE_MATH_DEFINES __USE_MINGW_ANSI_STDIO=0)
    target_link_options(cleave_settings INTERFACE LINKER:--stack,8388608)
    # Windows' calls pass vectors through memory and save ten vector registers, so the kernel calls
    # itself as on Linux. Windows may write below the stack pointer, which that convention would use.
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        set(CPU_KERNEL_OPTIONS "-DCALLING_CONVENTION=__attribute__((sysv_abi))" -mno-red-zone)
    endif()
elseif(APPLE)
    target_compile_definitions(cleave_settings INTERFACE _DARWIN_C_SOURCE)
else()
    target_compile_definitions(cleave_settings INTERFACE _GNU_SOURCE)
    # Libraries' pkg-config files name more than we call, and each would slow the program's start.
    target_link_options(cleave_settings INTERFACE LINKER:--as-needed)
endif()

# clang's own C++ library on macOS; GCC's elsewhere.
set(CXX_LIBRARY stdc++)
if(APPLE)
    set(CXX_LIBRARY c++)
endif()

# Makes a shared library export only the names that start with cleave_. A DLL does so by itself.
function(export_only_cleave target)
    if(APPLE)
        target_link_options(${target} PRIVATE LINKER:-exported_symbol,_cleave_*)
    elseif(NOT WIN32)
        target_link_options(${target}
            PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    endif()
endfunction()

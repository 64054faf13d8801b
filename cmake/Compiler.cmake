# The language, warnings and sanitizers that every target of ours shares.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(cleave_settings INTERFACE)
target_compile_options(cleave_settings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wcomma -Wvla -Wformat=2 -Wno-format-nonliteral
    -Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough $<$<BOOL:${CLEAVE_WERROR}>:-Werror>
    -ffp-contract=off -fno-math-errno)
include(${CMAKE_CURRENT_LIST_DIR}/System.cmake)

if(CLEAVE_FUZZ)
    target_compile_options(cleave_settings INTERFACE -fsanitize=fuzzer-no-link)
endif()
if(CLEAVE_SANITIZE OR CLEAVE_FUZZ)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(cleave_settings INTERFACE ${sanitizers} -g -fno-omit-frame-pointer)
    target_link_options(cleave_settings INTERFACE ${sanitizers})
endif()

# The same clang compiles the bridges to C++ libraries, so that no second compiler has to be set up.
function(compile_as_cxx source)
    target_link_libraries(cleave_core PRIVATE ${CXX_LIBRARY})
    set_source_files_properties(${source} TARGET_DIRECTORY cleave_core
        PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xc++;-std=c++17;-fno-sanitize=vptr,function")
endfunction()

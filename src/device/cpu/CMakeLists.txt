target_sources(cleave_core PRIVATE cpu.c)

# Compiles the kernel for one instruction set, as cpu_kernel_<name>.
function(add_cpu_kernel name)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/kernel_${name}.c)
    file(CONFIGURE OUTPUT ${source}
        CONTENT "#define CPU_KERNEL cpu_kernel_${name}\n#include \"device/cpu/kernel.c\"\n")
    target_sources(cleave_core PRIVATE ${source})
    set_source_files_properties(${source} TARGET_DIRECTORY cleave_core
        PROPERTIES COMPILE_OPTIONS "${CPU_KERNEL_OPTIONS};${ARGN}")
endfunction()

# -O3 takes far longer to build, and runs no faster.
add_cpu_kernel(baseline $<$<CONFIG:Release>:-O2>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_cpu_kernel(avx2 $<$<CONFIG:Release>:-O2>
        -mavx2 -mfma -mbmi -mbmi2 -ffp-contract=on -fno-signed-zeros)
endif()

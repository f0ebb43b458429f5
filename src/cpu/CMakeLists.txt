set(sources
    across.c axes.c batch.c block_load.c block_plan.c block_run.c bluestein.c columns.c engine.c four_step.c
    instruction_set.c lanes.c lines.c loop.c matrix.c memory.c pass.c rader.c real_row.c short.c side.c
    tall.c threads.c transposed.c turn.c)
target_sources(skfft_core PRIVATE ${sources})

# Source properties must be set where the target was made.
function(set_core_property source property)
    set_property(SOURCE ${source} TARGET_DIRECTORY skfft_core APPEND PROPERTY ${property} ${ARGN})
endfunction()

# Pointers that are copied in pairs, through vector registers, queue behind the last call's arithmetic.
set_core_property("${sources};../api/execute.c" COMPILE_OPTIONS -fno-tree-slp-vectorize)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
    set_core_property(threads.c COMPILE_OPTIONS ${openmp_flags})
    target_link_libraries(skfft_core PUBLIC ${OpenMP_C_LIBRARIES})
endif()

# When cross-compiling, the printer runs under CMAKE_CROSSCOMPILING_EMULATOR.
add_executable(skfft_printer printer.c
    ../ir/function.c ../ir/index.c ../ir/logic.c ../ir/memory.c ../ir/real.c ../math/integer.c ../math/root.c
    ../steps/access.c ../steps/butterfly.c ../support/arena.c ../support/error.c)
target_include_directories(skfft_printer PRIVATE .. ../../include)
target_link_libraries(skfft_printer PRIVATE m)
foreach(part codelets steps)
    add_custom_command(OUTPUT ${part}.txt BYPRODUCTS printed_${part}.h DEPENDS skfft_printer
        COMMAND skfft_printer ${part} ${part}.txt
        COMMAND ${CMAKE_COMMAND} -E copy_if_different ${part}.txt printed_${part}.h)
endforeach()
add_custom_target(skfft_printed DEPENDS codelets.txt steps.txt)
add_dependencies(skfft_core skfft_printed)

set(default_sets "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(default_sets avx2 avx512)
endif()
set(SKFFT_CPU_SETS "${default_sets}" CACHE STRING "Instruction sets to build besides the baseline: avx2;avx512")
set(baseline_bytes 16)
set(avx2_bytes 32)
set(avx2_flags -mavx2 -mfma -mf16c)
set(avx512_bytes 64)
set(avx512_flags -mavx512f -mavx512dq -mavx512vl -mfma -mf16c)

# Vector code is optimised in every build type. The printed order of operations keeps few values
# live, so GCC must not move them.
set(vector_flags -O2 -g0 -ffp-contract=fast -fno-math-errno -fno-trapping-math)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(codelets_flags -fno-tree-ter -fno-schedule-insns -fno-tree-vectorize)
endif()
set(kernels_flags -O3)
set(codelets_header printed_codelets.h)
set(kernels_header cpu/simd/kernels.h)

foreach(set baseline ${SKFFT_CPU_SETS})
    if(NOT ${set}_bytes)
        message(FATAL_ERROR "SKFFT_CPU_SETS has '${set}', but may only list avx2 and avx512")
    endif()
    string(TOUPPER ${set} upper)
    set_core_property(instruction_set.c COMPILE_DEFINITIONS WITH_${upper})
    foreach(bits 32 64)
        foreach(part codelets kernels)
            set(source ${CMAKE_CURRENT_BINARY_DIR}/${part}_${set}_f${bits}.c)
            file(CONFIGURE OUTPUT ${source} CONTENT "#define VECTOR_BYTES ${${set}_bytes}
#define REAL_BYTES (${bits} / 8)
#define KERNELS kernels_${set}_f${bits}
#define RADICES radices_${set}_f${bits}
#include \"${${part}_header}\"\n")
            target_sources(skfft_core PRIVATE ${source})
            set_core_property(${source} COMPILE_OPTIONS ${vector_flags} ${${part}_flags} ${${set}_flags})
            set_core_property(${source} INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
        endforeach()
    endforeach()
endforeach()

foreach(name passes threads)
    add_executable(cpu_${name}_test ${name}.c)
    target_include_directories(cpu_${name}_test PRIVATE ..)
    target_link_libraries(cpu_${name}_test PRIVATE skfft Threads::Threads)
endforeach()
add_executable(cpu_half_test half.c)
target_include_directories(cpu_half_test PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cpu_half_test PRIVATE skfft m)

add_test(NAME cpu.half COMMAND cpu_half_test)
add_test(NAME cpu.threads COMMAND cpu_threads_test)
set_tests_properties(cpu.threads PROPERTIES ENVIRONMENT "SKFFT_DEVICE=cpu;OMP_WAIT_POLICY=passive")

# Each instruction set is tested through the override, and skipped where the processor lacks it.
function(add_set_test set name)
    add_test(NAME cpu.${set}.${name} COMMAND ${ARGN})
    set_tests_properties(cpu.${set}.${name} PROPERTIES
        ENVIRONMENT "SKFFT_DEVICE=cpu;SKFFT_CPU_ISA=${set};OMP_WAIT_POLICY=passive"
        SKIP_REGULAR_EXPRESSION "this processor or this build lacks")
endfunction()

set(problems ${CMAKE_CURRENT_SOURCE_DIR}/passes.txt)
set(verify skfft_cli verify --quiet --jobs 2)
foreach(set baseline ${SKFFT_CPU_SETS})
    add_set_test(${set} choices cpu_passes_test ${problems} ${set})
    add_set_test(${set} passes ${verify} --suite ${problems})
    add_set_test(${set} lengths ${verify} --lengths 400)
    add_set_test(${set} random ${verify} --random 200 --seed 21 --points 10000)
    add_set_test(${set} fused ${verify} --random 400 --seed 22 --points 5000 --fused)
endforeach()

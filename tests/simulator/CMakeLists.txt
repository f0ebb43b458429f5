# A simulated GPU, built as libcuda.so.1 in a folder of its own and never installed.
set(SKFFT_SIMULATOR_FOLDER ${PROJECT_BINARY_DIR}/simulator CACHE INTERNAL "")
# For the ENVIRONMENT_MODIFICATION property of a test that is to run on it.
set(SKFFT_ON_SIMULATOR LD_LIBRARY_PATH=path_list_prepend:${SKFFT_SIMULATOR_FOLDER} CACHE INTERNAL "")

add_library(simulator SHARED
    driver/context.c driver/device.c driver/graph.c driver/module.c driver/state.c driver/stream.c
    driver/transfer.c
    machine/access.c machine/arithmetic.c machine/cluster.c machine/count.c machine/instructions.c
    machine/kernel.c machine/memory.c machine/order.c machine/parse.c machine/run.c)
target_include_directories(simulator PUBLIC . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(simulator PRIVATE m Threads::Threads)
set_target_properties(simulator PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${SKFFT_SIMULATOR_FOLDER})
# It runs where it is built, sets the pace of most tests, and must round just as the PTX says.
target_compile_options(simulator PRIVATE -O3 -march=native -ffp-contract=off -fno-math-errno -fno-strict-aliasing)

foreach(name kernels driver)
    add_executable(simulator_${name}_test test_${name}.c)
    target_link_libraries(simulator_${name}_test PRIVATE simulator m)
    add_test(NAME simulator.${name} COMMAND simulator_${name}_test)
    set_tests_properties(simulator.${name} PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})
endforeach()

find_program(SKFFT_PTXAS ptxas PATHS /usr/local/cuda/bin)
foreach(architecture sm_75 sm_80 sm_90 sm_120)
    add_test(NAME ptxas.${architecture}
             COMMAND ${CMAKE_COMMAND} -DSKFFT=$<TARGET_FILE:skfft_cli> -DPTXAS=${SKFFT_PTXAS}
                     -DARCHITECTURE=${architecture} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/${architecture}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/ptxas.cmake)
    set_tests_properties(ptxas.${architecture} PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR}
                         SKIP_REGULAR_EXPRESSION "Skipped: no ptxas")
endforeach()

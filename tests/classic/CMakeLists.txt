# Runs a program on the CPU, on the simulated GPU, and on a real one if there is one.
function(add_test_on_each_device name program)
    add_test(NAME ${name}.cpu COMMAND ${program})
    add_test(NAME ${name}.simulator COMMAND ${program} gpu)
    add_test(NAME ${name}.gpu COMMAND ${program} gpu)
    set_tests_properties(${name}.cpu PROPERTIES ENVIRONMENT SKFFT_DEVICE=cpu)
    set_tests_properties(${name}.simulator PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})
    set_tests_properties(${name}.gpu PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
endfunction()

add_library(classic_checks STATIC case.c expect.c)
target_link_libraries(classic_checks PUBLIC musa_runtime skfft_check)

foreach(name clients codes layouts random threads)
    add_executable(classic_${name} ${name}.c)
    target_link_libraries(classic_${name} PRIVATE classic_checks Threads::Threads)
    add_test_on_each_device(classic.${name} classic_${name})
endforeach()

add_executable(classic_failures failures.c)
target_link_libraries(classic_failures PRIVATE classic_checks simulator)
add_test(NAME classic.failures.simulator COMMAND classic_failures gpu)
set_tests_properties(classic.failures.simulator PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})

# The headers in C++, with the static library
enable_language(CXX)
add_executable(classic_musa_program musa_program.cpp)
target_include_directories(classic_musa_program PRIVATE ${PROJECT_SOURCE_DIR}/include/skfft/musa)
target_link_libraries(classic_musa_program PRIVATE mufft_static)
add_test(NAME classic.musa_program COMMAND classic_musa_program)

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cufft)
    add_library(classic_beside_cuda OBJECT beside_cuda.c)
    target_link_libraries(classic_beside_cuda PRIVATE mufft CUDA::toolkit)
endif()

# The drop-ins. With no run path, only `skfft run` can lead these programs to one.
add_test(NAME classic.run COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:skfft_cli>)
set(answers_11 "version 11401, Destroy.-1. gives 1")
set(answers_12 "version 12000, Destroy.-1. gives 0")
foreach(major 11 12)
    add_test(NAME classic.symbols${major}
             COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:cufft${major}> -DMAJOR=${major} -DNM=${CMAKE_NM}
                     -DREADELF=${CMAKE_READELF} -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)
    add_executable(cufft${major}_program cufft_program.c)
    target_link_libraries(cufft${major}_program PRIVATE cufft${major} m ${CMAKE_DL_LIBS})
    set_target_properties(cufft${major}_program PROPERTIES SKIP_BUILD_RPATH ON)
    add_test(NAME classic.drop_in${major} COMMAND skfft_cli run $<TARGET_FILE:cufft${major}_program>)
    set_tests_properties(classic.drop_in${major} PROPERTIES
        ENVIRONMENT "SKFFT_DEVICE=cpu;SKFFT_LOG=1;ASAN_OPTIONS=verify_asan_link_order=0:intercept_tls_get_addr=0"
        PASS_REGULAR_EXPRESSION "plan 1: .r2c 4.*code 1: handle 1 was.*${answers_${major}}, spectrum 8 0 3 1 -6 0")
endforeach()

# PyTorch, CuPy and JAX, where they are installed and have a GPU
add_test(NAME classic.frameworks.gpu
         COMMAND skfft_cli run python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/frameworks)
set_tests_properties(classic.frameworks.gpu PROPERTIES
                     SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped;No module named .?(pytest|numpy);cannot start python3")

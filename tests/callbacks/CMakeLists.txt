function(add_callback_program name)
    add_executable(callbacks_${name}_test ${ARGN})
    target_link_libraries(callbacks_${name}_test PRIVATE mufft m)
endfunction()

add_callback_program(rules rules.c)
add_callback_program(host transforms.c host.c)
add_test(NAME callbacks.rules COMMAND callbacks_rules_test)
add_test(NAME callbacks.host COMMAND callbacks_host_test)
set_tests_properties(callbacks.rules callbacks.host PROPERTIES ENVIRONMENT SKFFT_DEVICE=cpu)
add_test(NAME callbacks.simulated.rules COMMAND callbacks_rules_test gpu)
set_tests_properties(callbacks.simulated.rules PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})

find_package(CUDAToolkit 12.6 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT TARGET mufft_callbacks)
    return()
endif()

set(source ${CMAKE_CURRENT_SOURCE_DIR}/device.cu)
set(nvcc ${SKFFT_NVCC} -std=c++17 -I${PROJECT_SOURCE_DIR}/include)
add_custom_command(OUTPUT routines.fatbin DEPENDS device.cu routines.h VERBATIM
    COMMAND ${nvcc} -DLTO -gencode=arch=compute_75,code=lto_75 -dc -fatbin ${source} -o routines.fatbin)
add_custom_command(OUTPUT device.o device_link.o DEPENDS device.cu routines.h kind.h mufft_callbacks VERBATIM
    COMMAND ${nvcc} -arch=all-major -Xcompiler -fPIC -dc ${source} -o device.o
    COMMAND ${nvcc} -arch=all-major -Xcompiler -fPIC -dlink device.o $<TARGET_FILE:mufft_callbacks> -o device_link.o)

add_callback_program(jit transforms.c jit.c routines.fatbin)
add_callback_program(links links.c jit.c)
add_dependencies(callbacks_links_test callbacks_jit_test)
add_executable(callbacks_linked_test transforms.c device.o device_link.o)
target_link_libraries(callbacks_linked_test PRIVATE mufft_callbacks mufft CUDA::cudart_static stdc++ m)

add_test(NAME callbacks.simulated.links COMMAND callbacks_links_test)
set(toolkit LD_LIBRARY_PATH=path_list_append:${CUDAToolkit_LIBRARY_DIR}
            CALLBACK_FATBIN=set:${CMAKE_CURRENT_BINARY_DIR}/routines.fatbin)
set_property(TEST callbacks.simulated.links PROPERTY ENVIRONMENT_MODIFICATION ${toolkit} ${SKFFT_ON_SIMULATOR})

# Most of the time goes into compiling, so the cases are dealt out to tests that can run side by side.
function(add_gpu_tests name shares)
    foreach(number RANGE 1 ${shares})
        math(EXPR share "${number} - 1")
        add_test(NAME callbacks.gpu.${name}.${share} COMMAND callbacks_${name}_test ${share} ${shares})
        set_tests_properties(callbacks.gpu.${name}.${share} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu
                             ENVIRONMENT_MODIFICATION "${toolkit}")
    endforeach()
endfunction()
add_gpu_tests(jit 11)
add_gpu_tests(linked 5)

target_sources(skfft_classic PRIVATE callbacks.c jit.c staged.c unlinked.c)

# The archive for callbacks by pointer is the one part that needs the CUDA toolkit. It takes a single
# command, so CMake's CUDA language, which is slow to set up, stays off.
find_program(SKFFT_NVCC nvcc PATHS /usr/local/cuda/bin DOC "For libmufft_callbacks.a; OFF leaves that out")
if(NOT SKFFT_NVCC)
    return()
endif()
add_custom_command(OUTPUT linked.o
    COMMAND ${SKFFT_NVCC} -dc -O2 -std=c++17 -arch=all-major -Xcompiler -fPIC -I${PROJECT_SOURCE_DIR}/src
            -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/linked.cu -o linked.o
    DEPENDS linked.cu transfer.h ${PROJECT_SOURCE_DIR}/include/mufft.h VERBATIM)
add_library(mufft_callbacks STATIC ${CMAKE_CURRENT_BINARY_DIR}/linked.o)
add_library(skfft::mufft_callbacks ALIAS mufft_callbacks)
set_target_properties(mufft_callbacks PROPERTIES LINKER_LANGUAGE C)
install(TARGETS mufft_callbacks EXPORT skfft-targets)

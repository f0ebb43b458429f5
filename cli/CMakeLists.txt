# The reference and the checks, which the tests use too. They see only the public API.
add_library(skfft_check STATIC
    check/common.c check/compare.c check/dft.c check/draw.c check/full.c check/layout.c check/number.c
    check/reference.c bench/cuda.c bench/library.c bench/rig.c bench/trial.c)
target_include_directories(skfft_check PUBLIC .)
target_link_libraries(skfft_check PUBLIC skfft m ${CMAKE_DL_LIBS})
find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    target_link_libraries(skfft_check PRIVATE OpenMP::OpenMP_C)
else()
    target_compile_options(skfft_check PRIVATE -Wno-unknown-pragmas)
endif()

add_executable(skfft_cli
    ahead.c bench.c draw.c inspect.c main.c options.c report.c rows.c run.c verify.c workers.c
    bench/cufft.c bench/fftw.c bench/peer.c)
target_link_libraries(skfft_cli PRIVATE skfft_check)
set_target_properties(skfft_cli PROPERTIES OUTPUT_NAME skfft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(run.c PROPERTIES COMPILE_DEFINITIONS DROP_INS_FROM_BIN="${SKFFT_DROP_INS_FROM_BIN}")
add_dependencies(skfft_cli cufft11 cufft12)

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(skfft_cli PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
install(TARGETS skfft_cli)

add_custom_target(skfft_demo COMMAND skfft_cli bench --no-peer r2c 1080x1920 8 USES_TERMINAL)

# Each example checks its own result, on the default device and on the simulated GPU.
function(add_example name library)
    add_executable(example_${name} ${name}.c)
    target_link_libraries(example_${name} PRIVATE ${library} m)
    add_test(NAME example.${name} COMMAND example_${name})
    add_test(NAME example.${name}.simulator COMMAND example_${name})
    set_tests_properties(example.${name}.simulator PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})
endfunction()

add_example(filter skfft::musa_runtime)
add_example(image_filter skfft)
add_example(poisson skfft)
add_example(spectrogram skfft)

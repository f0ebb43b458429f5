# Preloaded into the command, it spoils the library's results, to show that the checks notice.
add_library(cli_saboteur MODULE saboteur.c)
target_include_directories(cli_saboteur PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cli_saboteur PRIVATE ${CMAKE_DL_LIBS})

foreach(part usage suites bench gpu_bench faults)
    add_test(NAME cli.${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test.sh ${part} $<TARGET_FILE:skfft_cli>
                                      $<TARGET_FILE:cli_saboteur> $<TARGET_FILE_DIR:cufft12>)
endforeach()
set_tests_properties(cli.gpu_bench PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})

# The manual's C examples and problems, taken from its pages as they stand.
function(read_page page text)
    set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} contents)
    set(${text} "${contents}" PARENT_SCOPE)
endfunction()

# A page's first C example becomes PAGE.c in the build folder.
foreach(page native-api classic-api several-devices callbacks)
    read_page(${page} text)
    string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
    file(GENERATE OUTPUT ${page}.c CONTENT "${CMAKE_MATCH_1}")
endforeach()

add_executable(manual_program ${CMAKE_CURRENT_BINARY_DIR}/native-api.c)
target_link_libraries(manual_program PRIVATE skfft)
add_executable(manual_fragments fragments.c)
target_include_directories(manual_fragments SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(manual_fragments PRIVATE mufft m)

add_test(NAME manual.program COMMAND manual_program)
add_test(NAME manual.program.simulator COMMAND manual_program)
set_tests_properties(manual.program manual.program.simulator PROPERTIES PASS_REGULAR_EXPRESSION "flat: 1\n")
set_tests_properties(manual.program.simulator PROPERTIES ENVIRONMENT_MODIFICATION ${SKFFT_ON_SIMULATOR})
add_test(NAME manual.fragments COMMAND manual_fragments)
set_tests_properties(manual.fragments PROPERTIES ENVIRONMENT SKFFT_DEVICE=cpu)

# A problem is indented, and a remark may follow it after two spaces.
foreach(page problem-text fused-steps)
    read_page(${page} text)
    string(REGEX MATCHALL "\n    [a-z]2[a-z]( [^ \n]+)+" problems "${text}")
    list(TRANSFORM problems STRIP)
    add_test(NAME manual.${page} COMMAND skfft_cli plan ${problems})
    set_tests_properties(manual.${page} PROPERTIES ENVIRONMENT SKFFT_DEVICE=cpu)
endforeach()

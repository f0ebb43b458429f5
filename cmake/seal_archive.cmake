# Hidden visibility means nothing in a static archive, where names such as `fail` would clash with
# the user's. So the archive's objects are linked into one, whose hidden symbols are made local.
function(seal_archive target)
    cmake_parse_arguments(PARSE_ARGV 1 seal "" "" WEAK)
    list(TRANSFORM seal_WEAK PREPEND --weaken-symbol=)
    set(archive $<TARGET_FILE:${target}>)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
        COMMAND ${CMAKE_LINKER} -r --whole-archive ${archive} -o ${object}
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard ${seal_WEAK} ${object}
        COMMAND ${CMAKE_COMMAND} -E rm ${archive}
        COMMAND ${CMAKE_AR} rcs ${archive} ${object})
endfunction()

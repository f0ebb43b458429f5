# The classic API is compiled once, under muFFT's names. Each library holds the whole engine.
add_library(skfft_classic OBJECT execute.c handle.c plain.c planning.c report.c request.c settings.c)
target_sources(skfft_classic PRIVATE several/descriptor.c several/execute.c several/plan.c several/spread.c
               several/stage.c several/team.c)
target_link_libraries(skfft_classic PUBLIC skfft_core)

get_target_property(system_libraries skfft_core INTERFACE_LINK_LIBRARIES)
add_library(mufft SHARED version.c)
add_library(mufft_static STATIC version.c)
foreach(library mufft mufft_static)
    add_library(skfft::${library} ALIAS ${library})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:skfft_classic> $<TARGET_OBJECTS:skfft_core>)
    target_link_libraries(${library} PRIVATE ${system_libraries})
    target_include_directories(${library} PRIVATE .. PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME mufft)
endforeach()
set_target_properties(mufft PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# Weak, so that libskfft.a and libmufft_callbacks.a may be linked as well.
seal_archive(mufft_static WEAK skfft_* mufftXtSetCallback mufftXtClearCallback)
# Beside libskfft, the classic calls must still reach this copy of the engine.
target_link_options(mufft PRIVATE LINKER:-Bsymbolic-functions)

# libmufft with musa_runtime.h on the include path, for programs that were written for MUSA.
add_library(musa_runtime INTERFACE)
add_library(skfft::musa_runtime ALIAS musa_runtime)
target_link_libraries(musa_runtime INTERFACE mufft)
target_include_directories(musa_runtime INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/skfft/musa>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/skfft/musa>)

# A drop-in gives every function in mufft.h cuFFT's name through a linker script, and hides the rest.
set(header ${PROJECT_SOURCE_DIR}/include/mufft.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "MUFFTAPI mufftResult mufft[A-Za-z0-9]+" functions "${declarations}")
list(TRANSFORM functions REPLACE ".* mufft" "")

function(add_drop_in major version)
    set(script "VERSION { libcufft.so.${major} { global: cufft*; __cufft*; local: *; }; }\n")
    foreach(name IN LISTS functions)
        string(APPEND script "cufft${name} = mufft${name};\n")
        if(major EQUAL 11 AND name STREQUAL XtSetJITCallback) # what CUDA 12's header turns it into
            string(APPEND script "__cufft${name}_12_7 = mufft${name};\n")
        endif()
    endforeach()
    set(script_file ${CMAKE_CURRENT_BINARY_DIR}/cufft${major}.ld)
    file(GENERATE OUTPUT ${script_file} CONTENT "${script}")

    # threads.c is compiled again without OpenMP, whose runtime could clash with the program's.
    add_library(cufft${major} SHARED version.c unpublished.c ../cpu/threads.c $<TARGET_OBJECTS:skfft_classic>
                $<FILTER:$<TARGET_OBJECTS:skfft_core>,EXCLUDE,/cpu/threads\\.c\\.o$>)
    target_compile_definitions(cufft${major} PRIVATE CLASSIC_VERSION=${version})
    target_include_directories(cufft${major} PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(cufft${major} PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(cufft${major} PRIVATE ${script_file})
    set_target_properties(cufft${major} PROPERTIES OUTPUT_NAME cufft SUFFIX .so.${major}
                          LINK_DEPENDS ${script_file} LIBRARY_OUTPUT_DIRECTORY ${drop_ins})
endfunction()

# A private folder, so that the vendor's library is never shadowed by accident. `skfft run` finds it
# by the same relative path in the build tree and once installed.
file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/skfft)
set(SKFFT_DROP_INS_FROM_BIN ${from_bin} PARENT_SCOPE)
cmake_path(SET drop_ins NORMALIZE ${PROJECT_BINARY_DIR}/bin/${from_bin})
add_drop_in(11 11401) # CUDA 12.9's cuFFT
add_drop_in(12 12000) # CUDA 13.0's
file(MAKE_DIRECTORY ${drop_ins})
file(CREATE_LINK libcufft.so.12 ${drop_ins}/libcufft.so SYMBOLIC)

install(TARGETS mufft mufft_static musa_runtime EXPORT skfft-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS cufft11 cufft12 DESTINATION ${CMAKE_INSTALL_LIBDIR}/skfft)
install(FILES ${drop_ins}/libcufft.so DESTINATION ${CMAKE_INSTALL_LIBDIR}/skfft)
install(FILES ${header} TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/skfft TYPE INCLUDE)

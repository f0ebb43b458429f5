cmake_minimum_required(VERSION 3.21)
project(skfft VERSION 0.1.0 DESCRIPTION "Skipper: FFTs for NVIDIA GPUs and CPUs" LANGUAGES C)

option(SKFFT_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(SKFFT_BUILD_CLI "Build the skfft command" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Inside a project that names no build type, the library is optimised all the same.
add_compile_options($<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:C>>:-O2>)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wno-missing-field-initializers>) # zero means the default

# The driver calls into the library when a graph is destroyed, which may be after dlclose.
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-z,nodelete")

include(GNUInstallDirs)
include(cmake/seal_archive.cmake)
find_package(Threads REQUIRED)

# The whole engine. The libraries are made from these objects, and unit tests link them directly.
add_library(skfft_core OBJECT)
target_include_directories(skfft_core PUBLIC src include)
target_link_libraries(skfft_core PUBLIC m Threads::Threads ${CMAKE_DL_LIBS})

add_library(skfft SHARED)
add_library(skfft_static STATIC)
foreach(library skfft skfft_static)
    add_library(skfft::${library} ALIAS ${library})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:skfft_core>)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME skfft LINKER_LANGUAGE C)
endforeach()
set_target_properties(skfft PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
seal_archive(skfft_static)

foreach(folder support math ir problem steps gpu cuda cpu api classic callbacks)
    add_subdirectory(src/${folder})
endforeach()

get_target_property(system_libraries skfft_core INTERFACE_LINK_LIBRARIES)
target_link_libraries(skfft PRIVATE ${system_libraries})
target_link_libraries(skfft_static PRIVATE ${system_libraries})

if(SKFFT_BUILD_CLI OR SKFFT_BUILD_TESTS)
    add_subdirectory(cli)
endif()

if(SKBUILD) # set by pip, through pyproject.toml
    add_subdirectory(python)
endif()

if(SKFFT_BUILD_TESTS)
    enable_testing()
    file(GLOB lists CONFIGURE_DEPENDS examples/CMakeLists.txt tests/*/CMakeLists.txt)
    list(PREPEND lists ${PROJECT_SOURCE_DIR}/tests/simulator/CMakeLists.txt) # the others run on it
    list(REMOVE_DUPLICATES lists)
    list(TRANSFORM lists REPLACE /CMakeLists.txt$ "" OUTPUT_VARIABLE folders)
    foreach(folder IN LISTS folders)
        add_subdirectory(${folder})
    endforeach()
endif()

include(cmake/install.cmake)

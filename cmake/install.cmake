# The installed package: libskfft, what find_package and pkg-config need, and the CPack tarball.
include(CMakePackageConfigHelpers)

install(TARGETS skfft skfft_static EXPORT skfft-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/skfft.h TYPE INCLUDE)
install(FILES LICENSE CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/skfft)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/skfft)
install(EXPORT skfft-targets NAMESPACE skfft:: DESTINATION ${package_folder})
write_basic_package_version_file(skfft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/skfft-config.cmake ${PROJECT_BINARY_DIR}/skfft-config-version.cmake
        DESTINATION ${package_folder})

# The pkg-config files find everything relative to themselves, so that the tree may be moved.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(static_flags ${system_libraries})
list(FILTER static_flags EXCLUDE REGEX "^::@") # CMake's marks around what another folder added
list(TRANSFORM static_flags REPLACE "^Threads::Threads$" pthread)
list(TRANSFORM static_flags REPLACE "^.*/lib([^/.]+)[^/]*$" "\\1")
list(REMOVE_DUPLICATES static_flags)
list(JOIN static_flags " -l" static_flags)
foreach(library skfft mufft)
    configure_file(cmake/library.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME skfft-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    include(CPack)
endif()

# What the wheel holds beside the Python sources. pyproject.toml installs it inside the package.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)

Python_add_library(skfft_python MODULE USE_SABI 3.11 WITH_SOABI native.c)
target_link_libraries(skfft_python PRIVATE skfft)
set_target_properties(skfft_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib)
# A wheel holds no links, so the file must have its soname.
set_target_properties(skfft PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})

add_custom_target(skfft_wheel)
add_dependencies(skfft_wheel skfft_python skfft_cli)

install(TARGETS skfft_python DESTINATION . COMPONENT wheel)
install(TARGETS skfft LIBRARY DESTINATION lib COMPONENT wheel NAMELINK_SKIP)
install(TARGETS skfft_cli DESTINATION bin COMPONENT wheel)
install(TARGETS cufft11 cufft12 DESTINATION lib/skfft COMPONENT wheel)
install(FILES ${PROJECT_BINARY_DIR}/lib/skfft/libcufft.so DESTINATION lib/skfft COMPONENT wheel)

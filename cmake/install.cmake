include(CMakePackageConfigHelpers)
include(cmake/public-headers.cmake)

foreach(layer base core kernels gpu)
  set_target_properties(urchin_${layer} PROPERTIES
    EXPORT_NAME ${layer} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_features(urchin_${layer} INTERFACE cxx_std_20)
endforeach()
# What they need was linked against a newer C++ library than a program's compiler may have, and is found at run time.
target_link_options(urchin_core INTERFACE "$<INSTALL_INTERFACE:LINKER:--allow-shlib-undefined>")
foreach(folder IN LISTS CMAKE_INSTALL_RPATH)
  target_link_options(urchin_core INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,${folder}>")
endforeach()
set_property(TARGET urchin urchin-cli urchin_base urchin_core urchin_kernels urchin_gpu
  PROPERTY INSTALL_RPATH "$ORIGIN/../lib" ${CMAKE_INSTALL_RPATH})

install(TARGETS urchin urchin-cli DESTINATION bin)
install(TARGETS urchin_base urchin_core urchin_kernels urchin_gpu EXPORT urchin DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT urchin NAMESPACE urchin:: FILE urchin-config.cmake DESTINATION lib/cmake/urchin)
write_basic_package_version_file(urchin-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/urchin-config-version.cmake" DESTINATION lib/cmake/urchin)

install(FILES resources/icons/urchin.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES resources/package/urchin.xml DESTINATION share/mime/packages)
# The entry names its program in full, since an environment is not on the desktop's PATH.
install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  configure_file([[${PROJECT_SOURCE_DIR}/resources/package/urchin.desktop.in]] [[${PROJECT_BINARY_DIR}/urchin.desktop]] @ONLY)")
install(FILES "${PROJECT_BINARY_DIR}/urchin.desktop" DESTINATION share/applications)

install(FILES README.md LICENSE DESTINATION share/doc/urchin)
install(FILES resources/typefaces/LICENCES.txt DESTINATION share/doc/urchin/resources/typefaces)
install(DIRECTORY docs DESTINATION share/doc/urchin)

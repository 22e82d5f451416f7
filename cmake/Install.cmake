# What `cmake --install` and CPack ship, as three components: the program, the library and MPI.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lakesim)

# Libraries outside the system's folders, such as conda's or a cluster's MPI, are still found.
set_target_properties(lakesim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lakesim COMPONENT program)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(FILES docs/scenario.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/lakesim
  COMPONENT program)

# Headers include each other as "base/config/options.h". They go beneath a folder of their own, which only
# what links lakesim searches.
get_property(layers DIRECTORY PROPERTY LAKESIM_LAYERS)
foreach(layer IN LISTS layers)
  install(TARGETS lakesim_${layer} EXPORT lakesim-targets ARCHIVE COMPONENT dev
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lakesim)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${layer}/*.h)
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lakesim/${folder} COMPONENT dev)
  endforeach()
endforeach()
install(EXPORT lakesim-targets NAMESPACE lakesim:: DESTINATION ${package_dir} COMPONENT dev)

file(STRINGS cmake/Dependencies.cmake dependencies REGEX "^find_package")
list(TRANSFORM dependencies REPLACE "^find_package" "find_dependency")
list(TRANSFORM dependencies REPLACE " REQUIRED" "")
list(JOIN dependencies "\n" dependencies)
configure_file(cmake/lakesim-config.cmake.in package/lakesim-config.cmake @ONLY)
write_basic_package_version_file(package/lakesim-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir} COMPONENT dev)

if(TARGET lakesim_mpi)
  set_target_properties(lakesim_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS lakesim_mpi EXPORT lakesim-mpi-targets
    LIBRARY DESTINATION ${LAKESIM_MODULE_DIR} COMPONENT mpi)
  install(EXPORT lakesim-mpi-targets NAMESPACE lakesim:: DESTINATION ${package_dir} COMPONENT mpi)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The lakesim project" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME lakesim)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, its built-in scenarios and its manual.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, tzdata")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS lakesim-mpi)
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers, static libraries and the CMake package.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "lakesim (= ${PROJECT_VERSION}), libabsl-dev, \
zlib1g-dev, libzstd-dev, liblzma-dev, libbz2-dev, \
libboost-dev, libboost-program-options-dev, libcereal-dev, libeigen3-dev, libfmt-dev, \
libsimdjson-dev, libyaml-cpp-dev, nlohmann-json3-dev")
set(CPACK_DEBIAN_MPI_DESCRIPTION "The module that shares a sweep among the ranks of mpirun or srun.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "lakesim (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
include(CPack)

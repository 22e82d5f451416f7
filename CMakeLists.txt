cmake_minimum_required(VERSION 3.22)
project(lakesim VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Simulator for the metadata caches of data-lake query engines")

option(LAKESIM_TESTS "Build the tests" OFF)
option(LAKESIM_BENCH "Build the benchmarks" OFF)
option(LAKESIM_WERROR "Treat warnings as errors" OFF)
option(LAKESIM_MPI "Build the module for sweeps under MPI, if MPI is found" ON)
option(LAKESIM_PYTHON "Build the Python module, as pip does" OFF)
option(LAKESIM_INSTALL "Make the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# Each layer includes only the layers above it.
lakesim_layer(base PUBLIC fmt::fmt absl::strings Boost::headers Threads::Threads)
lakesim_layer(io PUBLIC lakesim_base nlohmann_json::nlohmann_json
  PRIVATE ZLIB::ZLIB ${LAKESIM_ZSTD_LIBRARY} LibLZMA::LibLZMA BZip2::BZip2 Iconv::Iconv
  ${LAKESIM_YAML_TARGET} simdjson::simdjson absl::time absl::flat_hash_map)
lakesim_layer(policies PUBLIC lakesim_base)
lakesim_layer(workloads PUBLIC lakesim_policies lakesim_io absl::flat_hash_map absl::flat_hash_set)
lakesim_layer(sim PUBLIC lakesim_workloads absl::btree)
lakesim_layer(experiment PUBLIC lakesim_sim PRIVATE cereal::cereal ${CMAKE_DL_LIBS})
lakesim_layer(analysis PUBLIC lakesim_experiment PRIVATE Eigen3::Eigen)
lakesim_layer(report PUBLIC lakesim_analysis)
lakesim_embed(lakesim_report page_style report/html/page.css)
lakesim_layer(cli PUBLIC lakesim_report Boost::program_options)

lakesim_inline_freely(lakesim_base lakesim_io lakesim_policies lakesim_workloads lakesim_sim)
# As one unit, the simulator's parts can be inlined into each other.
set_target_properties(lakesim_sim PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

lakesim_embed(lakesim_experiment scenarios "scenarios/*.yaml")
lakesim_embed(lakesim_experiment presets "experiment/engines/*.yaml")
target_compile_definitions(lakesim_cli PRIVATE LAKESIM_VERSION="${PROJECT_VERSION}")

add_executable(lakesim cli/main.cpp)
target_link_libraries(lakesim PRIVATE lakesim_cli)
lakesim_warnings(lakesim)

include(cmake/Mpi.cmake)
if(LAKESIM_INSTALL)
  include(cmake/Install.cmake)
endif()

if(LAKESIM_PYTHON)
  add_subdirectory(python)
endif()

if(LAKESIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(LAKESIM_BENCH)
  add_subdirectory(bench)
endif()

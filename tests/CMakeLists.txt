find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)
include(Catch)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)
target_link_libraries(test_support PUBLIC lakesim_io Catch2::Catch2 rapidcheck)
target_compile_definitions(test_support PUBLIC LAKESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests spend their time in the layers, so optimising them only slows the build.
target_compile_options(test_support PUBLIC -O0)

# One program for each folder, linked to the layer of that name.
foreach(layer IN ITEMS base io policies workloads sim experiment analysis report cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_tests ${sources})
    target_link_libraries(${layer}_tests PRIVATE lakesim_${layer} test_support)
    lakesim_warnings(${layer}_tests)
    catch_discover_tests(${layer}_tests TEST_PREFIX "${layer}: "
      PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  endif()
endforeach()

if(TARGET cli_tests)
  add_dependencies(cli_tests lakesim)
  target_compile_definitions(cli_tests PRIVATE LAKESIM_PROGRAM="$<TARGET_FILE:lakesim>")
endif()

add_test(NAME "folders include only the folders above them"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check-layers)

# A name that two headers define is an error here, even if no source file includes both. Only the
# test builds this target, because any change to a header rebuilds it.
set(includes "")
get_property(layers DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTY LAKESIM_LAYERS)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/${layer}/*.h)
  foreach(header IN LISTS headers)
    string(APPEND includes "#include \"${header}\"\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "@includes@" @ONLY)
add_library(all_headers OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
target_link_libraries(all_headers PRIVATE lakesim_cli cereal::cereal Eigen3::Eigen)
set_target_properties(all_headers PROPERTIES UNITY_BUILD OFF OPTIMIZE_DEPENDENCIES ON)
add_test(NAME "all headers compile together"
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target all_headers)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  file(STRINGS ${PROJECT_SOURCE_DIR}/${page} blocks REGEX "^(```sh$|policies:)")
  if(blocks)
    add_test(NAME "docs: the commands of ${page} run" COMMAND
      ${CMAKE_CURRENT_SOURCE_DIR}/scripts/run-page ${PROJECT_SOURCE_DIR}/${page} $<TARGET_FILE:lakesim>)
    set_tests_properties("docs: the commands of ${page} run" PROPERTIES LABELS optimised)
  endif()
endforeach()

# Without libFuzzer it is only compiled, so that it keeps compiling and is linted.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT fuzz/fuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE lakesim_experiment)

# The tests give mpirun flags that are Open MPI's own.
if(TARGET cli_tests AND TARGET lakesim_mpi AND MPIEXEC_EXECUTABLE)
  execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE launcher ERROR_QUIET)
  if(launcher MATCHES "Open ?(MPI|RTE)")
    target_compile_definitions(cli_tests PRIVATE LAKESIM_MPIRUN="${MPIEXEC_EXECUTABLE}")
  endif()
endif()

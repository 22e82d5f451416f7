# A lakesim with one more eviction policy. docs/install.md says how to build it.
cmake_minimum_required(VERSION 3.22)
project(custom_policy LANGUAGES CXX)

set(LAKESIM_GIT_URL "" CACHE STRING "A lakesim repository to build, in place of an installed one")
set(LAKESIM_GIT_TAG main CACHE STRING "The branch, tag or commit to take from it")

if(LAKESIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(lakesim GIT_REPOSITORY ${LAKESIM_GIT_URL} GIT_TAG ${LAKESIM_GIT_TAG})
  FetchContent_MakeAvailable(lakesim)
else()
  find_package(lakesim REQUIRED)
endif()

add_executable(my-lakesim main.cpp)
target_link_libraries(my-lakesim PRIVATE lakesim::cli)

# Under mpirun, a program looks for this module beside itself.
if(TARGET lakesim::mpi)
  add_custom_command(TARGET my-lakesim POST_BUILD COMMAND
    ${CMAKE_COMMAND} -E copy $<TARGET_FILE:lakesim::mpi> $<TARGET_FILE_DIR:my-lakesim>)
endif()

enable_testing()
add_test(NAME mru_survives_a_loop
  COMMAND my-lakesim run ${PROJECT_SOURCE_DIR}/loop.yaml --no-plots -o results)

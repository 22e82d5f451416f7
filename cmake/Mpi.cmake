# MPI is linked to a module alone, which the program loads only under mpirun or srun.
set(LAKESIM_MODULE_DIR ${CMAKE_INSTALL_LIBDIR}/lakesim)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
  OUTPUT_VARIABLE libraries_from_program)
target_compile_definitions(lakesim_experiment PRIVATE
  LAKESIM_MODULE_FOLDER="${libraries_from_program}/lakesim")

if(LAKESIM_MPI)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "lakesim calls MPI's C functions only")
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(NOT LAKESIM_MPI OR NOT MPI_CXX_FOUND)
  message(STATUS "lakesim: building without MPI")
  return()
endif()

add_library(lakesim_mpi MODULE experiment/mpi/module/main.cpp)
add_library(lakesim::mpi ALIAS lakesim_mpi)
set_target_properties(lakesim_mpi PROPERTIES PREFIX "" OUTPUT_NAME lakesim-mpi EXPORT_NAME mpi)
target_compile_features(lakesim_mpi PRIVATE cxx_std_20)
target_include_directories(lakesim_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lakesim_mpi PRIVATE MPI::MPI_CXX)
lakesim_warnings(lakesim_mpi)
add_dependencies(lakesim lakesim_mpi)

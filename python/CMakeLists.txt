# The Python package's extension module. `pip install .` builds it: see pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

get_property(layers DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTY LAKESIM_LAYERS)
foreach(layer IN LISTS layers)
  # With hidden symbols, calls within the module are as direct as they are in the program.
  set_target_properties(lakesim_${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()

set(CMAKE_UNITY_BUILD OFF) # nanobind's own sources are not written for it.
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS binding/module.cpp binding/python_eviction.cpp)
target_link_libraries(_core PRIVATE lakesim_cli)
target_compile_definitions(_core PRIVATE LAKESIM_VERSION="${PROJECT_VERSION}")
lakesim_warnings(_core)
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core LIBRARY DESTINATION lakesim COMPONENT python)

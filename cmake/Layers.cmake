function(lakesim_warnings target)
  # Designated initialisers leave out the members that keep their defaults.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
    $<$<BOOL:${LAKESIM_WERROR}>:-Werror>)
  # GCC 12 sees overlaps and overflows in its own std::string that are not there.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
endfunction()

# A library of every source file under the folder `name`. Further arguments are what it links.
function(lakesim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT sources)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    set(sources ${PROJECT_BINARY_DIR}/empty.cpp)
  endif()
  add_library(lakesim_${name} STATIC ${sources})
  add_library(lakesim::${name} ALIAS lakesim_${name})
  set_target_properties(lakesim_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(DIRECTORY APPEND PROPERTY LAKESIM_LAYERS ${name})
  target_compile_features(lakesim_${name} PUBLIC cxx_std_20)
  target_include_directories(lakesim_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(lakesim_${name} ${ARGN})
  lakesim_warnings(lakesim_${name})
endfunction()

# For the layers that every event passes through. Their many small functions run faster if GCC
# inlines more of them, and vectorises more loops, than it would by itself.
function(lakesim_inline_freely)
  set(limits max-inline-insns-auto=150 max-inline-insns-single=300 early-inlining-insns=20
    inline-unit-growth=300 large-function-growth=400)
  list(TRANSFORM limits PREPEND --param=)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:${limits};-ftree-vectorize>")
  endforeach()
endfunction()

# Makes the files that fit `pattern` part of `target`. Including "NAME.inc" gives a list of
# {"stem", "content"} pairs.
function(lakesim_embed target name pattern)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(pairs "")
  foreach(path IN LISTS files)
    get_filename_component(stem ${path} NAME_WE)
    file(READ ${path} content)
    string(APPEND pairs "{\"${stem}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc CONTENT "@pairs@" @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()

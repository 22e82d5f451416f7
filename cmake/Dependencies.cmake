# Every library comes from the system's packages. The installed package repeats this file.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(ZLIB REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(BZip2 REQUIRED)
find_package(Iconv REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(cereal REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

# Older distributions ship zstd without a CMake package.
find_library(LAKESIM_ZSTD_LIBRARY zstd REQUIRED)

if(TARGET yaml-cpp::yaml-cpp)
  set(LAKESIM_YAML_TARGET yaml-cpp::yaml-cpp)
else()
  set(LAKESIM_YAML_TARGET yaml-cpp)
endif()

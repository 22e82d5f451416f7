# Everything that lakesim needs to build, run and test, without root. See docs/install.md.
name: lakesim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - cereal
  - eigen
  - fmt
  - gnuplot
  - libabseil
  - zlib
  - zstd
  - liblzma-devel
  - bzip2
  - libboost-devel
  - nlohmann_json
  - simdjson
  - tzdata
  - yaml-cpp
  # For the tests.
  - catch2
  - rapidcheck
  - xz
  # For sweeps under MPI. On a cluster, leave it out and load the cluster's own.
  - openmpi

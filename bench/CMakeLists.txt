find_package(benchmark REQUIRED)

# Every .cpp file here is a suite of the one program.
file(GLOB suites CONFIGURE_DEPENDS *.cpp)
add_executable(lakesim_bench ${suites})
target_link_libraries(lakesim_bench PRIVATE lakesim_analysis benchmark::benchmark_main)
target_compile_definitions(lakesim_bench PRIVATE LAKESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
lakesim_warnings(lakesim_bench)

add_executable(make_trace make_trace/main.cpp)
target_link_libraries(make_trace PRIVATE lakesim_workloads)
lakesim_warnings(make_trace)

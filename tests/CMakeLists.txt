find_package(GTest REQUIRED)
include(GoogleTest)
add_custom_target(benchmarks)


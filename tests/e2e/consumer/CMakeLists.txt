cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

find_package(emend 0.1 REQUIRED COMPONENTS test_server)
add_executable(consumer consumer.cc)
target_link_libraries(consumer PRIVATE emend::client emend::test_server)

cmake_minimum_required(VERSION 3.25)
project(emend VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Repairs nearly right Boolean rules by asking questions")

option(EMEND_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(EMEND_SANITIZE "" CACHE STRING "Value of -fsanitize, such as address,undefined or thread")

include(cmake/toolchain.cmake)
include(cmake/targets.cmake)

# Each layer links only those above it: engine <- proto <- server, client.
add_subdirectory(engine)
add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(client)

include(cmake/package.cmake)

if(EMEND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

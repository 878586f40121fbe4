# find_package(emend) gives the library emend::client and the program emend::emend.
# With COMPONENTS test_server it also gives emend::test_server, which needs all that the server does.

include(CMakeFindDependencyMacro)
find_dependency(Protobuf)
find_dependency(gRPC CONFIG)
find_dependency(tl-expected)
include(${CMAKE_CURRENT_LIST_DIR}/emendClient.cmake)

if("test_server" IN_LIST emend_FIND_COMPONENTS)
  foreach(package absl fmt nlohmann_json OpenSSL PkgConfig PostgreSQL prometheus-cpp spdlog SQLite3
                  Threads ZLIB)
    find_dependency(${package})
  endforeach()
  pkg_check_modules(microhttpd REQUIRED QUIET IMPORTED_TARGET libmicrohttpd)
  include(${CMAKE_CURRENT_LIST_DIR}/emendTestServer.cmake)
  set(emend_test_server_FOUND TRUE)
endif()

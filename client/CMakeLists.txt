# The client library, its oracles, the command line and the labelling page.

find_package(tl-expected REQUIRED)

# What other projects link. It knows the API and nothing of the engine.
emend_library(emend_client FOLDERS lib PUBLIC emend_stubs tl::expected)
target_include_directories(emend_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/lib/include>)

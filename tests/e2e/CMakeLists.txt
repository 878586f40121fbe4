# Each file tests the real program from outside.
file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e.${name} COMMAND /usr/bin/python3 -B ${script})
  set_tests_properties(e2e.${name} PROPERTIES LABELS e2e TIMEOUT 600
    ENVIRONMENT EMEND=${PROJECT_BINARY_DIR}/emend)
endforeach()
# Another project cannot link libraries that were built with a sanitizer.
set_tests_properties(e2e.package_test PROPERTIES LABELS "e2e;unsanitized")

# package_test builds it against an install. This target only tells clang-tidy how to read it.
add_executable(consumer EXCLUDE_FROM_ALL consumer/consumer.cc)
target_link_libraries(consumer PRIVATE emend::test_server)

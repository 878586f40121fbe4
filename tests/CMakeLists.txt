find_package(GTest REQUIRED)
include(GoogleTest)
add_custom_target(benchmarks)

emend_library(emend_test_support FOLDERS support PUBLIC emend_logic)
emend_test(text_test FOLDERS engine/text LINK emend_text)

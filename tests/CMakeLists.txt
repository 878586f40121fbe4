find_package(GTest REQUIRED)
include(GoogleTest)
add_custom_target(benchmarks)

emend_library(emend_test_support FOLDERS support PUBLIC emend_logic)
emend_test(logic_test FOLDERS engine/logic LINK emend_text)
emend_test(text_test FOLDERS engine/text LINK emend_text)

# Links only with clang; scripts/fuzz builds it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzz.cc engine/text/round_trip.cc)
target_link_libraries(fuzzer PRIVATE emend_text)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

find_package(PostgreSQL REQUIRED)
find_package(SQLite3 REQUIRED)
emend_test(journal_test FOLDERS server/journal
  LINK emend_sessions emend_test_support PostgreSQL::PostgreSQL SQLite::SQLite3)
emend_test(concurrency_test FOLDERS server/sessions LINK emend_sessions emend_oracle)

emend_test(learn_test FOLDERS engine/learn engine/oracle contract
           LINK emend_session emend_oracle emend_test_support)

emend_benchmark(questions SOURCES bench/questions.cc bench/plot.cc
                LINK emend_session emend_oracle emend_test_support)
emend_benchmark(pauses SOURCES bench/pauses.cc bench/pause_meter.cc
                LINK emend_session emend_oracle emend_test_support)

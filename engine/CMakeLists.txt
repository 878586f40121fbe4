# The engine has no gRPC, protobuf, threads, files or clock.

find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(CADICAL cadical REQUIRED)
find_library(CSV csv REQUIRED)
find_library(EXPAT expat REQUIRED)
find_library(UTF8PROC utf8proc REQUIRED)
find_library(ZIP zip REQUIRED)

emend_library(emend_model FOLDERS model
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::inlined_vector fmt::fmt tl::expected)
emend_library(emend_logic FOLDERS logic PUBLIC emend_model PRIVATE ${CADICAL})
emend_library(emend_text FOLDERS text text/dmn text/formats text/table PUBLIC emend_logic
  PRIVATE ${CSV} ${EXPAT} ${UTF8PROC} ${ZIP} nlohmann_json::nlohmann_json)
emend_library(emend_query FOLDERS query PUBLIC emend_logic)
emend_library(emend_oracle FOLDERS oracle PUBLIC emend_query)
emend_library(emend_belief FOLDERS belief PUBLIC emend_logic)
# A fused multiply and add rounds differently, so some machines would choose other questions.
target_compile_options(emend_belief PRIVATE -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(emend_belief PRIVATE -mpopcnt)  # Its inner loops count bits.
endif()
emend_library(emend_learn FOLDERS learn learn/horn PUBLIC emend_query emend_belief)
emend_library(emend_session FOLDERS session PUBLIC emend_learn emend_text)
emend_library(emend_inspect FOLDERS inspect PUBLIC emend_session)

# In a loop that a coroutine resumes into, g++ 12 at -O2 can pack values into a vector register
# before it has loaded them. Every library with coroutines belongs in this list.
foreach(library emend_query emend_learn)
  target_compile_options(${library} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endforeach()

if(EMEND_SANITIZE)
  foreach(library emend_model emend_logic emend_belief)
    target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endif()

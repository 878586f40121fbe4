# The Python frontend. Debian's grpcio imports only in Debian's own interpreter.

set(frontend ${PROJECT_SOURCE_DIR}/client/python)
set(stubs ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB api_protos ${PROJECT_SOURCE_DIR}/proto/emend/v1/*.proto)
add_custom_command(OUTPUT emend/v1/service_pb2.py
  COMMAND ${frontend}/make_stubs ${stubs} DEPENDS ${frontend}/make_stubs ${api_protos})
add_custom_target(python_stubs ALL DEPENDS emend/v1/service_pb2.py)

add_test(NAME python.frontend_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND /usr/bin/python3 -B tests/python/frontend_test.py)
set_tests_properties(python.frontend_test PROPERTIES LABELS python TIMEOUT 600
  ENVIRONMENT "EMEND=${PROJECT_BINARY_DIR}/emend;PYTHONPATH=${stubs}:${frontend}")

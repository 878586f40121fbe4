# The HTTP port and the page, tested from outside with Node.js and Chromium.

add_custom_target(web_tests ALL
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/web tests ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB web_tests CONFIGURE_DEPENDS *_test.ts)
foreach(file ${web_tests})
  cmake_path(GET file STEM name)
  add_test(NAME web.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND node --enable-source-maps ${CMAKE_CURRENT_BINARY_DIR}/${name}.cjs)
  set_tests_properties(web.${name} PROPERTIES LABELS web TIMEOUT 600
    ENVIRONMENT "EMEND=${PROJECT_BINARY_DIR}/emend;NODE_PATH=${PROJECT_SOURCE_DIR}/node_modules")
  if(name MATCHES "^page")
    set_tests_properties(web.${name} PROPERTIES RESOURCE_LOCK chromium)
  endif()
endforeach()

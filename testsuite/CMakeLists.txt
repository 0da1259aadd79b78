# Each file under units/ is a Criterion program. The harness finds all other tests when CTest runs.
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB_RECURSE units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} units/*.c)
foreach(source ${units})
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE / _ target ${name})
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE PkgConfig::CRITERION m)
  if(source MATCHES "^units/runtime/")
    target_link_libraries(${target} PRIVATE runtime layout)
  else()
    target_link_libraries(${target} PRIVATE compiler)
  endif()
  add_test(NAME ${name} COMMAND ${target} --jobs 1)
endforeach()

# A folder whose tests need more than that brings its own rules.
file(GLOB rules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file ${rules})
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

string(JOIN " " program_flags ${sanitizer_flags})
file(CONFIGURE OUTPUT discover.cmake @ONLY CONTENT [[
execute_process(
  COMMAND "@PYTHON@" -B "@CMAKE_CURRENT_SOURCE_DIR@/run" "--build=@PROJECT_BINARY_DIR@"
          "--flags=@program_flags@" --list-for-ctest
  OUTPUT_VARIABLE tests COMMAND_ERROR_IS_FATAL ANY)
cmake_language(EVAL CODE "${tests}")
]])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/discover.cmake)

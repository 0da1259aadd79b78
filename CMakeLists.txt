cmake_minimum_required(VERSION 3.20)
project(acc2mncl VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "OpenACC compiler for MN-Core, Epiphany, MPPA and CPUs")

option(BUILD_TESTING "Build the test suite, which needs Criterion and Python" OFF)
option(SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
if(SANITIZE)
  set(sanitizer_flags -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  add_compile_options(${sanitizer_flags} -O1)
  # --check answers ThreadSanitizer's calls, which gcc then declares by itself.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-builtin-declaration-mismatch>)
  add_link_options(${sanitizer_flags})
endif()

# The build tree has the shape of an installed one, so programs find their files the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(ACC2MNCL_HEADER_DIRECTORY ${PROJECT_BINARY_DIR}/include/acc2mncl)

find_package(PkgConfig REQUIRED)
add_subdirectory(runtime)

pkg_check_modules(COMPILER_LIBRARIES REQUIRED IMPORTED_TARGET libxml-2.0 isl libxxhash jansson)
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS /usr/lib/llvm-19/include REQUIRED)
find_library(CLANG_LIBRARY clang-19 HINTS /usr/lib/llvm-19/lib REQUIRED)

# Each folder with a backend.c is a target.
file(GLOB backend_files CONFIGURE_DEPENDS backends/*/backend.c)
list(TRANSFORM backend_files REPLACE ".*/([^/]+)/backend.c" "BACKEND(\\1)\n")
string(JOIN "" backend_list ${backend_files})
file(CONFIGURE OUTPUT generated/backends.def CONTENT "${backend_list}")

# The report's style sheet, as an array's initialiser.
file(READ report/style.css style HEX)
string(REGEX REPLACE ".." "0x\\0," style ${style})
file(CONFIGURE OUTPUT generated/report_style.inc CONTENT "${style}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS ir/*.c frontend/*.c passes/*.c backends/*.c)
file(GLOB_RECURSE c_frontend_sources CONFIGURE_DEPENDS frontend/c/*.c)
file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c report/*.c)
list(REMOVE_ITEM compiler_sources ${c_frontend_sources})
add_library(compiler SHARED ${compiler_sources} ${driver_sources})
set_source_files_properties(driver/driver.c PROPERTIES
                            COMPILE_DEFINITIONS ACC2MNCL_VERSION="${PROJECT_VERSION}")
target_link_options(compiler PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(compiler PUBLIC layout PRIVATE PkgConfig::COMPILER_LIBRARIES m)
set_target_properties(compiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY lib/acc2mncl)

# The driver loads this, and libclang with it, only for a C file that has directives.
add_library(c_frontend SHARED ${c_frontend_sources})
target_include_directories(c_frontend SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_link_libraries(c_frontend PRIVATE compiler ${CLANG_LIBRARY} m)
target_link_options(c_frontend PRIVATE LINKER:-Bsymbolic)
set_target_properties(c_frontend PROPERTIES LIBRARY_OUTPUT_DIRECTORY lib/acc2mncl)

set(programs acc2mncl acc2mncl-cc acc2mncl-fc)
foreach(program ${programs})
  add_executable(${program} driver/programs/${program}.c)
  target_link_libraries(${program} PRIVATE compiler)
endforeach()

add_subdirectory(tools/mncl2-check)
add_subdirectory(packaging)

# Never built: this puts the OpenACC programs into the compile database, for editors and clang-tidy.
file(GLOB_RECURSE openacc_sources examples/*.c benchmarks/*.c testsuite/programs/*.c
     testsuite/golden/*.c testsuite/scripts/*.c testsuite/epiphany/*.c)
add_library(openacc_programs OBJECT EXCLUDE_FROM_ALL ${openacc_sources})
target_compile_options(openacc_programs PRIVATE -Wno-unknown-pragmas -Wno-unused-variable
                       -Wno-unused-parameter)
target_include_directories(openacc_programs SYSTEM PRIVATE runtime/include ${MPI_C_HEADER_DIR})

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(testsuite)
endif()

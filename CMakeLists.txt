cmake_minimum_required(VERSION 3.20)
project(acc2mncl VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)

# The build tree has the shape of an installed one, so programs find their files the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(ACC2MNCL_HEADER_DIRECTORY ${PROJECT_BINARY_DIR}/include/acc2mncl)

find_package(PkgConfig REQUIRED)
add_subdirectory(runtime)

pkg_check_modules(COMPILER_LIBRARIES REQUIRED IMPORTED_TARGET libxml-2.0 isl libxxhash)
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS /usr/lib/llvm-19/include REQUIRED)
find_library(CLANG_LIBRARY clang-19 HINTS /usr/lib/llvm-19/lib REQUIRED)

# Each folder with a backend.c is a target.
file(GLOB backend_files CONFIGURE_DEPENDS backends/*/backend.c)
list(TRANSFORM backend_files REPLACE ".*/([^/]+)/backend.c" "BACKEND(\\1)\n")
string(JOIN "" backend_list ${backend_files})
file(CONFIGURE OUTPUT generated/backends.def CONTENT "${backend_list}")

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS ir/*.c frontend/*.c passes/*.c backends/*.c)
add_library(compiler STATIC ${compiler_sources})
target_include_directories(compiler SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_link_libraries(compiler PUBLIC layout PkgConfig::COMPILER_LIBRARIES ${CLANG_LIBRARY} m)

# The compiler and the runtime share the layout arithmetic.
file(GLOB_RECURSE layout_sources CONFIGURE_DEPENDS layout/*.c)
add_library(layout STATIC ${layout_sources})
set_target_properties(layout PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include
     include/*)
foreach(header ${public_headers})
  configure_file(include/${header} ${ACC2MNCL_HEADER_DIRECTORY}/${header} COPYONLY)
endforeach()

file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
add_library(runtime SHARED ${core_sources})
set_target_properties(runtime PROPERTIES OUTPUT_NAME acc2mncl C_VISIBILITY_PRESET hidden)
target_include_directories(runtime PUBLIC include)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
target_link_libraries(runtime PRIVATE layout OpenMP::OpenMP_C PkgConfig::JANSSON m ${CMAKE_DL_LIBS})

# Targets and emulators add their sources and libraries to `runtime`.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS part.cmake)
foreach(part ${parts})
  include(${part})
endforeach()

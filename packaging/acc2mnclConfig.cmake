# find_package(acc2mncl) gives the programs acc2mncl::acc2mncl, acc2mncl::cc and acc2mncl::fc, and
# the library acc2mncl::runtime, for linking translated code with an ordinary compiler.
if(TARGET acc2mncl::runtime)
  return()
endif()
get_filename_component(acc2mncl_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(acc2mncl::runtime SHARED IMPORTED)
set_target_properties(acc2mncl::runtime PROPERTIES
  IMPORTED_LOCATION "${acc2mncl_PREFIX}/lib/libacc2mncl.so"
  INTERFACE_INCLUDE_DIRECTORIES "${acc2mncl_PREFIX}/include/acc2mncl"
  INTERFACE_LINK_LIBRARIES m)

foreach(program acc2mncl acc2mncl-cc acc2mncl-fc)
  string(REPLACE acc2mncl- "" acc2mncl_name ${program})
  add_executable(acc2mncl::${acc2mncl_name} IMPORTED)
  set_target_properties(acc2mncl::${acc2mncl_name} PROPERTIES
    IMPORTED_LOCATION "${acc2mncl_PREFIX}/bin/${program}")
endforeach()
unset(acc2mncl_name)

# --mpi links this library in place of the plain runtime, so other programs never load MPI.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  file(GLOB mpi_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
  add_library(runtime_mpi SHARED ${mpi_sources} $<TARGET_OBJECTS:runtime>)
  set_target_properties(runtime_mpi PROPERTIES OUTPUT_NAME acc2mncl-mpi C_VISIBILITY_PRESET hidden)
  target_include_directories(runtime_mpi PRIVATE include)
  target_link_libraries(runtime_mpi PRIVATE MPI::MPI_C $<TARGET_PROPERTY:runtime,LINK_LIBRARIES>)
endif()

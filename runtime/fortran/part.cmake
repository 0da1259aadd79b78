# The modules hold only interfaces to the C files here, so no program needs more than the runtime.
# The C files need gfortran's header for array descriptors.
find_program(ACC2MNCL_GFORTRAN gfortran)
if(NOT ACC2MNCL_GFORTRAN)
  message(STATUS "No gfortran: this build will not translate Fortran")
  return()
endif()

execute_process(COMMAND ${ACC2MNCL_GFORTRAN} -print-file-name=include/ISO_Fortran_binding.h
                OUTPUT_VARIABLE binding_header OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(${binding_header} ${PROJECT_BINARY_DIR}/generated/gfortran/ISO_Fortran_binding.h
               COPYONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/openacc_lib.inc ${ACC2MNCL_HEADER_DIRECTORY}/openacc_lib.h
               COPYONLY)

file(GLOB fortran_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(runtime PRIVATE ${fortran_sources})
target_include_directories(runtime SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated/gfortran)

foreach(module openacc acc2mncl)
  # gfortran leaves an unchanged module's file alone.
  add_custom_command(
    OUTPUT ${ACC2MNCL_HEADER_DIRECTORY}/${module}.mod
    COMMAND ${ACC2MNCL_GFORTRAN} -fsyntax-only ${CMAKE_CURRENT_LIST_DIR}/${module}.f90
    COMMAND ${CMAKE_COMMAND} -E touch ${module}.mod
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${module}.f90 ${CMAKE_CURRENT_LIST_DIR}/openacc_lib.inc
    WORKING_DIRECTORY ${ACC2MNCL_HEADER_DIRECTORY}
    VERBATIM)
  target_sources(runtime PRIVATE ${ACC2MNCL_HEADER_DIRECTORY}/${module}.mod)
endforeach()

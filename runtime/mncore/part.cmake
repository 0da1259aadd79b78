file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(runtime PRIVATE ${sources})

# entries.c embeds the headers that specialised kernels include.
set(headers ${PROJECT_SOURCE_DIR}/runtime/include)
file(GLOB embedded_headers ${headers}/acc2mncl*.h ${headers}/mncore/*.h)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/entries.c PROPERTIES
                            OBJECT_DEPENDS "${embedded_headers}" COMPILE_OPTIONS -Wa,-I${headers})

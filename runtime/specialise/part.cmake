target_sources(runtime PRIVATE ${CMAKE_CURRENT_LIST_DIR}/specialise.c)
target_link_libraries(runtime PRIVATE ${CMAKE_DL_LIBS})

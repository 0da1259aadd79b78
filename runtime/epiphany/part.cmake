target_sources(runtime PRIVATE ${CMAKE_CURRENT_LIST_DIR}/target.c)

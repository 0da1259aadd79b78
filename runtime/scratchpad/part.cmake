file(GLOB scratchpad_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(runtime PRIVATE ${scratchpad_sources})

file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(runtime PRIVATE ${sources})
# Only the context switch is wanted, and the shared library would bring in C++'s runtime.
find_library(BOOST_CONTEXT_ARCHIVE libboost_context.a REQUIRED)
target_link_libraries(runtime PRIVATE ${BOOST_CONTEXT_ARCHIVE})
target_link_options(runtime PRIVATE LINKER:--exclude-libs,libboost_context.a)

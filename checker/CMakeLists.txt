file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(acc2mncl-check ${sources})
target_include_directories(acc2mncl-check SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_link_libraries(acc2mncl-check PRIVATE compiler ${CLANG_LIBRARY} m)

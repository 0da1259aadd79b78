# What the Epiphany and MPPA emulators share.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(runtime PRIVATE ${sources})
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(runtime PRIVATE PkgConfig::XXHASH ${CMAKE_DL_LIBS})

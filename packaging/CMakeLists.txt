# The installed tree and the Debian package. Every path in them is relative, so the tree can move.
set_target_properties(${programs} acc2mncl-check c_frontend PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/acc2mncl;$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} acc2mncl-check DESTINATION bin)
install(TARGETS compiler c_frontend DESTINATION lib/acc2mncl)
install(TARGETS runtime DESTINATION lib)
if(TARGET runtime_mpi)
  install(TARGETS runtime_mpi DESTINATION lib)
endif()
install(DIRECTORY ${ACC2MNCL_HEADER_DIRECTORY} DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(acc2mnclConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES acc2mnclConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/acc2mnclConfigVersion.cmake
        DESTINATION lib/cmake/acc2mncl)
configure_file(acc2mncl.pc.in acc2mncl.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/acc2mncl.pc DESTINATION lib/pkgconfig)

foreach(program ${programs})
  install(FILES acc2mncl.1 DESTINATION share/man/man1 RENAME ${program}.1)
endforeach()
install(FILES ../README.md DESTINATION share/doc/acc2mncl OPTIONAL)
install(FILES ../LICENSE DESTINATION share/doc/acc2mncl RENAME copyright)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/acc2mncl)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The acc2mncl authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gfortran, make")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)

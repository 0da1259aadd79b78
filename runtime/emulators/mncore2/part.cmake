# The chip rounds after each operation, and has no errno or traps.
add_library(mncore2_emulator OBJECT ${CMAKE_CURRENT_LIST_DIR}/chip.c
            ${CMAKE_CURRENT_LIST_DIR}/host_api.c)
set_target_properties(mncore2_emulator PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden)
target_include_directories(mncore2_emulator PRIVATE include)
target_compile_options(mncore2_emulator PRIVATE -fopenmp-simd -ffp-contract=off -fno-math-errno
                       -fno-trapping-math)
target_link_libraries(runtime PRIVATE mncore2_emulator)

#!/bin/bash
# The wrapper stands in for gfortran under CMake, which preprocesses and orders modules itself.
mkdir 'my project'
cp "$HERE"/parts/{store,set_up,use_store}.f90 'my project'
mv 'my project'/use_store.{f,F}90
cat >'my project/CMakeLists.txt' <<'END'
cmake_minimum_required(VERSION 3.20)
project(store Fortran)
add_library(parts set_up.f90 store.f90)
add_executable(program use_store.F90)
target_link_libraries(program parts)
END
for generator in 'Unix Makefiles' Ninja; do
  [[ $generator != Ninja ]] || command -v ninja >/dev/null || continue
  FC=acc2mncl-fc FFLAGS=--target=cpu cmake -G "$generator" -S 'my project' -B "$generator" >/dev/null
  cmake --build "$generator" >/dev/null
  same 291 "$("$generator/program")"
done

#!/bin/bash
# The Debian package, unpacked anywhere, builds a CMake project for every target in both languages.
cpack --config "$BUILD/CPackConfig.cmake" -B package >/dev/null
dpkg-deb --field package/acc2mncl_*.deb Depends >depends
for needed in libclang1-19 libxml2 libgomp1 gcc; do
  grep -q $needed depends
done
not grep -q mpi depends
for package in package/*.deb; do
  dpkg-deb --extract "$package" unpacked
done
prefix="$PWD/moved here"
mv unpacked/usr "$prefix"
test -f "$prefix/share/man/man1/acc2mncl-cc.1"
PATH=$prefix/bin:${PATH#"$BUILD/bin:"}

# Nothing in it may lead back to the checkout or the build folder.
not grep -rlF -e "$BUILD" -e "$ROOT" "$prefix"

cp -r "$HERE/parts/project" .
cp "$HERE"/../driver/parts/{main.c,scale.c,scale.h} project
CC=acc2mncl-cc FC=acc2mncl-fc cmake -S project -B build -DTARGETS="${TARGETS// /;}" >/dev/null
cmake --build build --parallel 2 >/dev/null
for target in $TARGETS; do
  for suffix in c f90; do
    same 42 "$(ACC2MNCL_STATS=stats.json "build/${target}_$suffix")"
    same "$target 1" "$(jq -r '"\(.target) \(.device_launches)"' stats.json)"
  done
done
ldd build/cpu_c >libraries
grep -qF "$prefix/lib/libacc2mncl.so" libraries

# Dependency files work: only a change rebuilds.
cmake --build build --target scale_cpu_c >log
not grep -q Building log
touch project/scale.h
cmake --build build --target scale_cpu_c >log
grep -q Building log

# An ordinary compiler links translated objects with pkg-config's flags.
mv "$prefix" moved_again
export PKG_CONFIG_PATH=$PWD/moved_again/lib/pkgconfig
"$(pkg-config --variable=cc acc2mncl)" --target=cpu -c project/scale.c
# shellcheck disable=SC2046
cc project/main.c scale.o $(pkg-config --cflags --libs acc2mncl)
same 42 "$(./a.out)"

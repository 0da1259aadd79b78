#!/bin/bash
# The translated files build with their Makefile, and the XML gives the same files again.
for source in "$ROOT/examples/smooth.f" "$ROOT/testsuite/programs/fortran/device_data.f90"; do
  name=$(basename "${source%.*}")
  acc2mncl --target=cpu "$source" -o direct
  acc2mncl --target=cpu --emit-ir "$source" -o "$name.xml"
  acc2mncl --target=cpu "$name.xml" -o resumed
  diff -r direct resumed
  make -s -C direct
  "direct/$name" >"$name.out"
  rm -r direct resumed
done
gfortran "$ROOT/examples/smooth.f" -o serial
same "$(./serial)" "$(cat smooth.out)"

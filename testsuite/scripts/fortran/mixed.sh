#!/bin/bash
# C and Fortran objects share one present table and call each other's routines.
for target in cpu mncore; do
  acc2mncl-cc --target=$target -c "$HERE/parts/scale.c"
  acc2mncl-fc --target=$target -c "$HERE/parts/mixed.f90" "$HERE/parts/halved.f"
  acc2mncl-fc --target=$target mixed.o halved.o scale.o -o program
  same "24502500 100" "$(./program)"
done

# A C program does not come to need Fortran's library.
acc2mncl-cc --target=cpu "$ROOT/examples/vecadd.c" -o program
ldd program >libraries
grep -q libacc2mncl libraries
not grep -q gfortran libraries

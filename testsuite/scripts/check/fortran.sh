# shellcheck shell=bash
# shellcheck disable=SC2086 # FLAGS is a list of words
# Elements are named in Fortran's order, from the declared lower bounds.
cp "$HERE/parts/mistakes.f90" .
acc2mncl-fc $FLAGS --target=cpu --check -O2 mistakes.f90 -o mistakes
same 3.00000000 "$(./mistakes none 2>&1 | xargs)"
fails_with 'mistakes.f90:23: error: race on a(10,-2): this iteration (j = -2, i = 30)' ./mistakes race
fails_with "mistakes.f90:23: error: b(40) is read (j = -2, i = 40) outside the part of 'b' that is on the device, b(1) to b(39)" \
  ./mistakes overrun
fails_with 'mistakes.f90:23: error: a(7,-1) is read on the device' ./mistakes 'no update device'
[[ $FLAGS == *address* ]] ||
  fails_with 'mistakes.f90:27: error: the host reads an old value of a(3,0)' ./mistakes 'no update self'
fails_with 'the host reads an old value of a(2,-2)' ./mistakes 'print a row'

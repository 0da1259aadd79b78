#!/bin/bash
# An independent compiler accepts the emitted MNCL as OpenCL C.
for source in "$ROOT"/examples/*.{c,f,f90}; do
  name=$(basename "${source%.*}")
  rm -rf out
  acc2mncl -w "$source" -o out
  [[ $name == sparse && ! -e out/$name.cl ]] ||
    clang -x cl -fsyntax-only -Dbm1=__local -Dbm2=__local "out/$name.cl"
done

# shellcheck shell=bash
# An independent compiler accepts the emitted MNCL as OpenCL C.
for program in "$ROOT"/examples/*.c "$ROOT"/testsuite/programs/{mncore,passes}/*.c; do
  stem=$(basename "$program" .c)
  acc2mncl "$program" -o "$stem" 2>/dev/null
  clang-19 -x cl -fsyntax-only -Dbm1=__local -Dbm2=__local "$stem/$stem.cl"
done

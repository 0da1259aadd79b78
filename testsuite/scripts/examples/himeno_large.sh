#!/bin/bash
# At 128 x 128 x 256 a serial float sum of the residual drifts, so the reference sums in double.
size=(-DIMAX=128 -DJMAX=128 -DKMAX=256)
sed 's/float gosa = 0, /double gosa = 0; float /' "$ROOT/examples/himeno.c" >reference.c
grep -q 'double gosa' reference.c
cc -O2 "${size[@]}" reference.c -o reference
{
  echo "/* tolerance: 1e-4"
  echo "   flags: ${size[*]}"
  echo "   stats: pes_used > 1 or target == 'cpu'"
  echo "   prints: $(./reference | xargs) */"
  echo "#include \"$ROOT/examples/himeno.c\""
} >large.c
"$ROOT/testsuite/run" --build="$BUILD" --target=mncore --target=cpu large.c

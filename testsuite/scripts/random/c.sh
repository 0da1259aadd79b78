#!/bin/bash
"$ROOT/testsuite/random/run" 1 8 --build="$BUILD" --flags="$FLAGS"
# These must reach each of the cpu target's optimisations.
"$ROOT/testsuite/random/run" 9 32 --build="$BUILD" --flags="$FLAGS" --target=cpu \
  --expect="vector loop" --expect="register blocks" --expect="becomes a swap" \
  --expect="a chain of" --expect="are swapped"

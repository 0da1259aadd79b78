#!/bin/bash
"$ROOT/testsuite/random/run" 1 12 --build="$BUILD" --flags="$FLAGS"
# These must reach each of the cpu target's optimisations.
"$ROOT/testsuite/random/run" 13 28 --build="$BUILD" --flags="$FLAGS" --target=cpu \
  --expect="vector loop" --expect="register blocks" --expect="becomes a swap" \
  --expect="a chain of" --expect="are swapped"

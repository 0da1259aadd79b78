#!/bin/bash
"$ROOT/testsuite/random/run" 101 4 --language=fortran --build="$BUILD" --flags="$FLAGS"

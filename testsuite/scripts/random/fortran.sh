#!/bin/bash
"$ROOT/testsuite/random/run" 101 6 --language=fortran --build="$BUILD" --flags="$FLAGS"

#!/bin/bash
"$ROOT/testsuite/random/run" 1 16 --language=c --build="$BUILD" --flags="$FLAGS"

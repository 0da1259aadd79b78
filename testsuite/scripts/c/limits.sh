#!/bin/bash
# Deep nesting is translated up to its limit, and refused beyond it.
long_sum() {
  printf 'int f(int x) {\n#pragma acc serial copy(x)\n  x = x'
  printf ' + x%.0s' $(seq "$1")
  printf ';\n  return x;\n}\nint main(void) { return f(1) != %d; }\n' $(($1 + 1))
}

long_sum 900 >deep.c
acc2mncl-cc --target=cpu deep.c -o program
./program
long_sum 5000 >deeper.c
fails_with "at most 1000 deep" acc2mncl deeper.c -o out

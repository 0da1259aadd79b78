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
long_sum 100000 >deepest.c
fails_with "at most 10000 deep" acc2mncl deepest.c -o out

# Host code may nest far deeper than clang's own stack allows, and a long list is not deep.
{
  printf 'int table[] = {' && printf -- '-1,%.0s' $(seq 20000) && printf '};\n'
  printf 'int g(int x) {\n' && printf 'if (x) { x++; } else\n%.0s' $(seq 4000) && printf ';\n'
  printf 'return' && printf ' (%.0s' $(seq 9000) && printf x && printf ')%.0s' $(seq 9000)
  printf ';\n}\n' && long_sum 1
} >host.c
acc2mncl --target=cpu host.c -o out

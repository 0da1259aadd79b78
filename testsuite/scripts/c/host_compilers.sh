#!/bin/bash
# Host code satisfies either compiler under strict flags, and its errors are the user's own.
for compiler in gcc clang; do
  acc2mncl-cc --target=cpu --cc=$compiler -std=c99 -pedantic -O2 -Wall -Wextra -Wshadow -Werror \
    "$HERE/parts/sum.c" -o program
  same "328350 100" "$(./program)"
done

sed 's/free(squares);/free(square_);/' "$HERE/parts/sum.c" >broken.c
fails_with "broken.c:24:8: error" acc2mncl broken.c -o out
not test -e out

# What only gcc understands may stand beside a region, but not in one.
cat >nested.c <<'END'
int main(void) {
  int factor = 2, a[4];
  void triple(void) { factor = 3; }
  triple();
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    a[i] = factor;
  return a[3] != 3;
}
END
acc2mncl-cc --target=cpu --cc=gcc nested.c -o program
./program
sed 's/a\[i\] = factor/{ int inner(void) { return 1; } a[i] = inner(); }/' nested.c >inside.c
fails_with "not supported in device code" acc2mncl --cc=gcc inside.c -o out

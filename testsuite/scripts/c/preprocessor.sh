#!/bin/bash
# Files whose text cannot be kept as written, and text that comes from outside the file.
cat >generated.c <<'END'
#include <stdio.h>
static struct { int a[4]; } shared;
#define a shared.a
#define SHOW(...) printf(__VA_ARGS__)
#line 500 "grammar.y"
int main(void) {
#pragma acc parallel loop copy(a[0:4])
  for (int i = 0; i < 4; i++)
    a[i] = i;
  SHOW("%d %d %s\n", a[3], __LINE__, __FILE__);
}
END
acc2mncl-cc --target=cpu generated.c -o program
same "3 504 grammar.y" "$(./program)"

sed '/^#line/d; s/ __LINE__, __FILE__/\n#ifdef a\n1,\n#else\n2,\n#endif\n"x"/' generated.c >arguments.c
acc2mncl-cc --target=cpu arguments.c -o program
same "3 1 x" "$(./program)"

mkdir library
echo 'enum { SIZE = 4 };' >library/size.h
cat >library/fill.h <<'END'
#include "size.h"
static inline void fill(int *a) {
#pragma acc parallel loop copyout(a[0:SIZE])
  for (int i = 0; i < SIZE; i++)
    a[i] = i * FACTOR;
}
END
echo 'static const int FACTOR = 5;' >forced.h
cat >user.c <<'END'
#define _GNU_SOURCE
#include <fill.h>
#include <stdio.h>
#include <string.h>
int main(void) {
  int a[SIZE];
  fill(a);
  printf("%d%s\n", a[3], strchrnul("a!", '!'));
}
END
flags=(--target=cpu -Werror -isystem library -include forced.h user.c)
acc2mncl-cc "${flags[@]}" -o program
same "15!" "$(ACC2MNCL_STATS=stats.json ./program)"
grep -q '"device_launches": *1' stats.json

# The translation needs none of the user's headers.
acc2mncl "${flags[@]}" -o out
rm -r library forced.h
make -s -C out
same "15!" "$(out/user)"

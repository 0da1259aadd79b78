#!/bin/bash
# acc2mncl-cc takes the command lines that build systems give to cc.
cp "$HERE"/parts/{main.c,scale.c,scale.h,sum.c} .

offloads_and_prints() {
  same "$1" "$(ACC2MNCL_STATS=stats.json "$2")"
  same 1 "$(jq .device_launches stats.json)"
  rm stats.json "$2"
}

for compiler in gcc clang; do
  cc=(acc2mncl-cc --target=cpu "--cc=$compiler" -Wall -Wextra -Werror)

  "${cc[@]}" -fopenacc -acc -std=c99 -pedantic -MMD -I. -DUNUSED main.c scale.c
  offloads_and_prints 42 ./a.out

  "${cc[@]}" -c main.c scale.c -fPIC -MMD -MP
  same "scale.o: scale.c scale.h" "$(head -n 1 scale.d)"
  same "main.o: main.c scale.h" "$(head -n 1 main.d)"
  ar rcs libstatic.a scale.o
  "${cc[@]}" main.o -L. -lstatic -o from_archive
  offloads_and_prints 42 ./from_archive
  "${cc[@]}" -shared scale.o -o libshared.so
  "${cc[@]}" main.o ./libshared.so -o from_library
  offloads_and_prints 42 ./from_library

  "${cc[@]}" -c scale.c -o other.o -MD -MT goal -MF goal.deps
  grep -q '^goal: scale.c' goal.deps
  same "scale.o: scale.c scale.h" "$("${cc[@]}" -MM scale.c)"

  echo "'-DN=(2 + 2)' sum.c" >inner.rsp
  echo '@inner.rsp -o "two words" -O2 -flto' >outer.rsp
  "${cc[@]}" @outer.rsp
  offloads_and_prints 10 "./two words"

  "${cc[@]}" -x c - -o piped <sum.c
  offloads_and_prints 5050 ./piped
  same 201811 "$(echo _OPENACC | "${cc[@]}" -E -P - | xargs)"
  "${cc[@]}" -c sum.c -o /dev/null
  test -c /dev/null
  "${cc[@]}" -fsyntax-only sum.c
  test ! -e sum.o
done

# A directive that only a header or a macro holds is found.
echo '#include "sum.c"' >includer.c
acc2mncl-cc --target=cpu includer.c
offloads_and_prints 5050 ./a.out
sed 's/^#pragma \(.*\)/DIRECTIVE(\1)/' sum.c >macro.c
acc2mncl-cc --target=cpu '-DDIRECTIVE(text)=_Pragma(#text)' macro.c
offloads_and_prints 5050 ./a.out

# A file with none is the host compiler's own object, and neither it nor a link loads libclang.
gcc -O2 -c main.c -o by_gcc.o
LD_DEBUG=files acc2mncl-cc -O2 -c main.c 2>loaded
LD_DEBUG=files acc2mncl-cc main.o scale.o 2>>loaded
cmp by_gcc.o main.o
not grep -q libclang loaded
LD_DEBUG=files acc2mncl-cc --target=cpu -c scale.c 2>loaded
grep -q libclang loaded

# More words than a command line holds.
ar rc empty.a
yes "$(printf "./%.0s" {1..1000})empty.a" | head -n 1500 >long.rsp || true
acc2mncl-cc @long.rsp main.o scale.o
offloads_and_prints 42 ./a.out

# Errors and debug information lead to the user's own lines.
sed 's/printf(/undeclared++, printf(/' sum.c >broken.c
fails_with "broken.c:12:" acc2mncl-cc --target=cpu -c broken.c
acc2mncl-cc --target=cpu -g -O0 -c sum.c
objdump --dwarf=decodedline sum.o >lines
grep -Eq '^sum\.c +11 ' lines
grep -Eq '^sum\.c +12 ' lines

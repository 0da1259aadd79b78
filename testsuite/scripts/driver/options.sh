#!/bin/bash
cp "$HERE"/parts/sum.c .

for program in acc2mncl acc2mncl-cc acc2mncl-fc; do
  test "$($program --help | wc -l)" -le 24
  test "$($program --help | wc -L)" -le 80
  $program --version >version
  grep -q '^acc2mncl [0-9]' version
done
same "cpu epiphany mncore mncore2 mppa" "$(acc2mncl --list-targets | grep -o "^\w\+" | sort | xargs)"

fails_with "no input file" acc2mncl -o out
fails_with "no output folder" acc2mncl sum.c
fails_with "second input" acc2mncl sum.c sum.c -o out
fails_with "cannot read 'missing.c'" acc2mncl missing.c -o out
fails_with "unknown target 'gpu'" acc2mncl --target=gpu sum.c -o out
fails_with "unknown option '--inof'" acc2mncl --inof sum.c -o out
fails_with "unknown pass 'polish'" acc2mncl --emit-ir=polish sum.c
fails_with "as in 'n=512'" acc2mncl --size n=many sum.c -o out
fails_with "missing argument to '-o'" acc2mncl sum.c -o
fails_with "cannot be the host compiler" acc2mncl-cc --cc=acc2mncl-cc sum.c
fails_with "-o names one object" acc2mncl-cc -c sum.c sum.c -o sum.o
fails_with "-S cannot show it" acc2mncl-cc -S sum.c
cp sum.c sum.cpp
fails_with "only C and Fortran" acc2mncl-cc -c sum.cpp
echo @self >self
fails_with "includes itself" acc2mncl-cc @self
truncate -s 65M huge.c
fails_with "larger than the limit" acc2mncl huge.c -o out
test ! -e out

acc2mncl --size rows=70 --size colls=70 "$ROOT/examples/laplace.c" -o out 2>warnings
same "warning: --size names 'colls'" "$(grep -o "warning.*'" warnings)"

acc2mncl --info "$ROOT/examples/himeno.c" -o out 2>info
grep -q ': info: ' info
cut -d : -f 2 info | sort -n -c

#!/bin/bash
# Input past a limit is refused, and input that could blow up does not, under a cap on memory and
# processor time.
capped() (
  ulimit -v 1048576 -t 10
  acc2mncl -w -o out "$@"
)

repeat() {
  head -c "$1" /dev/zero | sed "s/\x0/$2/g"
}

# kernel BODY [DECLARATIONS]
kernel() {
  printf '%s\nint a[99], b[99];\nvoid f(void) {\n#pragma acc parallel loop\n' "${2-}" >in.c
  printf 'for (int i = 0; i < 99; i++) {\n%s\n}}\n' "$1" >>in.c
}

truncate -s 65M large.c large.f90 large.xml
for file in large.*; do
  fails_with "larger than the limit of 64 MiB" capped "$file"
done

for body in "$(repeat 100000 '{')$(repeat 100000 '}')" "a[i] = 1$(repeat 100000 ' + b[i]');" \
  "a[i] = $(repeat 100000 '!')b[i];" "$(repeat 20000 'if (b[i]) a[i] = 1; else ');"; do
  kernel "$body"
  fails_with "at most 10000 deep" capped in.c
done
kernel "a[i] = 1$(repeat 2000 ' + b[i]');"
fails_with "at most 1000 deep" capped in.c
kernel "a[i] = 1$(repeat 900 ' + b[i]');"
capped --require-offload in.c

printf 'int d%s;\nvoid f(void) {\n#pragma acc update self(d%s)\n}\n' \
  "$(repeat 11 '[1]')" "$(repeat 11 '[0:1]')" >in.c
fails_with "at most 10 dimensions" capped in.c

# Unrolled or inlined in full, each of these would have 2^40 statements.
kernel "$(repeat 40 'for (int j = 0; j < 2; j++) ') a[i] += b[j];"
capped --target=cpu in.c
kernel "a[i] = f40(b[i]);" "static int f0(int x) { return x + 1; }
$(for n in {1..40}; do echo "static int f$n(int x) { return f$((n - 1))(x) + f$((n - 1))(x + 1); }"; done)"
capped --target=cpu in.c

{
  printf 'integer a(9)\n!%sacc parallel loop\ndo i = 1, 9\n' '$'
  repeat 300 'if (i > 0) then\n'
  echo 'a(i) = 1'
  repeat 300 'end if\n'
  printf 'end do\nend\n'
} >in.f90
fails_with "more than 200 deep" capped in.f90

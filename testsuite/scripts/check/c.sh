# shellcheck shell=bash
# shellcheck disable=SC2086 # FLAGS and TARGETS are lists of words
# --check is silent on a correct program, and names the element and the line of each mistake.
cp "$HERE/parts/mistakes.c" .
finds() {
  fails_with "mistakes.c:$2" ./mistakes "$1"
}
warns() {
  ./mistakes "$1" 2>&1 >/dev/null | grep -qF "mistakes.c:$2"
}
for target in $TARGETS; do
  acc2mncl-cc $FLAGS --target=$target --check -w -O2 mistakes.c -o mistakes
  same 44 "$(./mistakes none 2>&1 | grep -v 'runs on the host')"
  finds scatter '24: error: race on a[20]: this iteration (i = 70) reads it, and another (i = 20) writes it'
  finds shift '35: error: race on a[50]: this iteration (i = 99) reads it, and another (i = 50) writes it'
  finds 'two writers' '41: error: race on b[0]: this iteration (i = 1) writes it, and another (i = 0) writes it'
  finds recurrence '122: error: race on b[1]: this iteration (i = 2) reads it, and another (i = 1) writes it'
  finds gather "47: error: from[99] is read (i = 99) outside the part of 'from' that is on the device, from[0] to from[98]"
  finds row "54: error: grid[0][3] is read (i = 1, j = 0) outside the part of 'grid'"
  fails_with "[50] is written (i = 50) outside the part of 'series.values'" ./mistakes member
  finds 'never written' '71: error: b[99] is read on the device (i = 99), but was never written there'
  finds 'no update device' "84: error: a[7] is read on the device (i = 7), but the host has changed its copy since"
  finds 'next row' '105: error: grid[1][100] is read (i = 1, j = 99) beyond the bounds of a dimension, and lands on grid[2][0]'
  if [[ $FLAGS != *address* ]]; then
    finds 'no update self' '86: error: the host reads an old value of a[42]: the device stored it, at mistakes.c:84'
    finds 'old copy' '115: error: the host reads an old value of a[0]'
  fi
  warns 'old scalar' "131: warning: the region reads an old value of 'factor'"
  warns 'thrown away' '95: warning: the result in a[0] is thrown away'
  warns 'short copyout' "95: warning: b[99] is copied over the host's value, but was never written"
done

# shellcheck shell=bash
# shellcheck disable=SC2086 # FLAGS is a list of words
# Device code that disagrees with the serial loop is caught; here it is edited to be wrong.
acc2mncl $FLAGS --target=epiphany --check -w "$HERE/parts/edited.c" -o out
make -s -C out
same 'once once 5 618' "$(out/edited | xargs)"
cp out/edited_device.c right.c

sed 's/777/700/' right.c >out/edited_device.c
make -s -C out
fails_with 'edited.c:9: error: a[12][59] is 1 on epiphany, but 0 when' out/edited

sed 's/555/556/g' right.c >out/edited_device.c
make -s -C out
fails_with 'edited.c:11: error: a reduction gives 619 on epiphany, but 618 when' out/edited

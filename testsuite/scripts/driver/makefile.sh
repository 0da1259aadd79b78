#!/bin/bash
# `make -C DIR` builds on every target, whatever the paths and flags hold.
folder="it's a \"folder\" \$HOME #1 日本"
mkdir -p "$folder/include"
cat >"$folder/include/greeting.h" <<'END'
#define GREET puts(TEXT)
END
sed 's/^#ifndef N/#include <greeting.h>\n&/; s/  printf/  GREET;\n&/' "$HERE/parts/sum.c" >"$folder/my süm.c"
# shellcheck disable=SC2016
text='`id` $(id) $$ # \\ '\''; %'

for target in $TARGETS; do
  acc2mncl --target="$target" -I "$folder/include" "-DTEXT=\"$text\"" "$folder/my süm.c" \
    -o "$folder/$target/out"
  make -s -C "$folder/$target/out"
  same "${text/\\\\/\\}"$'\n5050' "$("$folder/$target/out/my süm")"
  make -q -C "$folder/$target/out"
done
test -f "$folder/mncore/out/my süm.cl"

# Two files, joined by hand.
acc2mncl --target=cpu "$HERE/parts/scale.c" -o scale
make -s -C scale scale_all.o
acc2mncl-cc "$HERE/parts/main.c" scale/scale_all.o
same 42 "$(./a.out)"
make -s -C scale clean
not compgen -G 'scale/*.o'

fails_with "cannot hold the line break" acc2mncl -I $'two\nlines' "$HERE/parts/sum.c" -o out

#!/bin/bash
# A C file gives the same program however it was saved.
sum=$HERE/parts/sum.c

check() {
  acc2mncl-cc --target=cpu "$1" -o program
  same "328350 100" "$(./program)"
}

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$sum"; } >windows.c
check windows.c
tr '\n' '\r' <"$sum" >old_mac.c
check old_mac.c
# Shift-JIS whose second byte is a backslash, then Latin-1; tabs; and no final newline.
printf '%s' "$(LC_ALL=C sed 's/COMMENT/\x95\x5c\x8e\xa6 \xe9/; s/^  /\t/; s/acc /acc\t/' "$sum")" \
  >'a "b" é.c'
check 'a "b" é.c'
LC_ALL=C sed '/acc /s/ /\xc2\xa0/g; s/    red/\xe3\x80\x80red/' "$sum" >pasted.c
acc2mncl --target=cpu "$sum" -o clean
acc2mncl --target=cpu pasted.c -o pasted
same "$(grep -c acc2mncl_ clean/sum_host.c)" "$(grep -c acc2mncl_ pasted/pasted_host.c)"
check pasted.c

sed 's/reduction/reductoin/' windows.c >misspelt.c
fails_with "misspelt.c:15:5: error: unknown clause" acc2mncl misspelt.c -o out

# Strings keep their bytes, on the host and in a region.
printf '#include <stdio.h>\nint main(void) {\n  char c;\n#pragma acc serial copyout(c)
  c = "a\xe9"[1];\n  printf("\xe9%%c", c);\n}\n' >latin1.c
acc2mncl-cc --target=cpu latin1.c -o program
same e9e9 "$(./program | od -An -tx1 | tr -d ' ')"

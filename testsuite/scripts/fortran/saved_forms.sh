#!/bin/bash
# A Fortran file gives the same program however it was saved.
check() {
  acc2mncl-fc --target=cpu --require-offload "$@" -o program
  same "$expected" "$(ACC2MNCL_STATS=stats.json ./program)"
  grep -q '"device_launches": 10' stats.json
}
smooth=$ROOT/examples/smooth.f
gfortran "$smooth" -o serial
expected=$(./serial)

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$smooth"; } >windows.f
check windows.f
printf '%s' "$(tr '[:upper:]' '[:lower:]' <"$smooth" | LC_ALL=C sed 's/^      /\t/; s/fixed/\xe9/')" \
  >"it's a \"name\".for"
check "it's a \"name\".for"
awk '{ printf "%-72s%08d\n", $0, NR }' "$smooth" | tail -n +2 >cards.F
check cards.F
sed 's/^\(C.ACC PARALLEL LOOP\)/\1                                                     /' "$smooth" \
  >wide.f90
check -ffixed-form -ffixed-line-length-132 wide.f90

iconv -t UTF-16 "$smooth" >utf16.f
fails_with "utf16.f:1:1: error: the file holds NUL bytes" acc2mncl utf16.f -o out
echo "      include 'loop.f'" >loop.f
fails_with "loop.f:1:7: error: included files nest" acc2mncl loop.f -o out

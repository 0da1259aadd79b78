#!/bin/bash
# On MN-Core only halos move between steps, and the exchanges in the emitted text are what runs.
source=$ROOT/examples/stencil7.c

agree() {
  paste <(xargs -n 1 <<<"$1") <(xargs -n 1 <<<"$2") |
    awk '$2 !~ /^-?[0-9]/ || ($1 - $2) ^ 2 > (1e-9 * $1) ^ 2 { differ = 1 } END { exit differ }'
}

cc -O2 -DSTEPS=3 "$source" -o serial
serial=$(./serial)

acc2mncl -DSTEPS=3 "$source" -o three
make -s -C three
agree "$serial" "$(ACC2MNCL_STATS=three.json three/stencil7)"
acc2mncl-cc -DSTEPS=6 "$source" -o six
ACC2MNCL_STATS=six.json ./six >/dev/null
same "$(jq -c '.bytes | del(.halo)' three.json)" "$(jq -c '.bytes | del(.halo)' six.json)"
test "$(jq .bytes.halo six.json)" -gt "$(jq .bytes.halo three.json)"

sed -i '/halo_comm/d' three/stencil7.cl
make -s -C three
edited=$(three/stencil7)
not agree "$serial" "$edited"

sed '/acc reflect/d; s/shadow(a[^)]*)//' "$source" >bare.c
not grep -E '(shadow|reflect) ?\(' bare.c
acc2mncl -DSTEPS=3 --require-offload bare.c -o bare
grep -q halo_comm bare/bare.cl
make -s -C bare
agree "$serial" "$(bare/bare)"

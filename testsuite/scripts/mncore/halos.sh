# shellcheck shell=bash
# The emitted text is what runs, and between steps only halos move.
figure() {
  python3 -c 'import json, sys; print(json.load(sys.stdin)["bytes"][sys.argv[1]])' "$2" <"$1"
}

cc -O2 "$ROOT/examples/stencil7.c" -o serial
acc2mncl "$ROOT/examples/stencil7.c" -o out
grep -qF 'double a[10][10][6]' out/stencil7.cl
grep -qF 'halo_comm(a, sizeof(double), 3, a_size, a_shadow);' out/stencil7.cl
make -s -C out
same "$(./serial)" "$(ACC2MNCL_STATS=ten.json out/stencil7)"

array=$((128 * 128 * 128 * 8))
faces=$((2 * (15 + 15 + 31) * 128 * 128 * 8))
same "$array" "$(figure ten.json load)"
same "$array" "$(figure ten.json store)"
same $((10 * faces)) "$(figure ten.json halo)"

sed -i '/halo_comm/d' out/stencil7.cl
make -s -C out
not test "$(./serial)" = "$(out/stencil7)"

# Without shadow and reflect the compiler inserts the same exchanges.
sed 's/shadow(a[^)]*)//; /acc reflect/d' "$ROOT/examples/stencil7.c" >bare.c
not grep -q 'shadow(\|reflect(' bare.c
acc2mncl-cc -O2 bare.c -o bare
same "$(./serial)" "$(ACC2MNCL_STATS=bare.json ./bare)"
same "$(figure ten.json halo)" "$(figure bare.json halo)"

acc2mncl-cc -O2 "$ROOT/examples/vecadd.c" -o vecadd
ACC2MNCL_STATS=vecadd.json ./vecadd >/dev/null
same $((2 * 8192 * 8)) "$(figure vecadd.json load)"
same $((8192 * 8)) "$(figure vecadd.json store)"

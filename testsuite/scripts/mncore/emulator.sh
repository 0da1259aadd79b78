# shellcheck shell=bash
# The emulator catches what would go wrong on the chip. Each case edits a correct kernel.
acc2mncl "$HERE/parts/ring.c" -o out
cp out/ring.cl correct.cl

edited() {
  sed "$1" correct.cl >out/ring.cl
  not cmp -s correct.cl out/ring.cl
  make -s -C out
}

edited '/halo_comm/d'
same "-nan 2" "$(out/ring)"

edited 's/if (a_is_stale)/if (get_global_id(0) != 77)/'
fails_with "PEs 0 and 77 did not make the same collective calls" out/ring

edited 's/int n = min(16, length - done)/int n = 1 + (get_global_id(0) == 0)/'
fails_with "PEs 0 and 1 did not make the same collective calls" out/ring

edited 's/block_bm2\[16 \* 512\]/block_bm2[17 * 512]/'
fails_with "an L2B's memory overflows: 69632 bytes are needed and it has 65536" out/ring

edited 's/block_bm1\[16 \* 64\]/block_bm1[64]/'
fails_with "the transfer needs 1024 bytes of an L1B buffer that has 512" out/ring

edited 's/halo_comm(a,/double large[20000]; halo_comm(large,/'
fails_with "a PE's memory overflows" out/ring

# A private array, as the poster has it, can be exchanged too.
edited 's/halo_comm(a,\(.*\)/double own[3] = {0, a[1], a[2]}; halo_comm(own,\1 a[0] = 10 * own[0];/'
same "10 2" "$(out/ring)"

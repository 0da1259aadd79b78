# shellcheck shell=bash
# The MPPA emulator runs a correct hand-written program and catches each mistake in it.
# shellcheck source=testsuite/scripts/emulators/parts/build.bash
source "$HERE/parts/build.bash"
build_host mppa_host.c host
build_device mppa_device.c coolidge.elf
build_device mppa_device.c bostan.elf -DBOSTAN

catches() {
  fails_with "$2" ./host "$chip.elf" "$chip" "$1"
}
for chip in coolidge bostan; do
  ./host $chip.elf $chip none
  catches 'no wait' 'missing wait: a transfer uses a buffer that an earlier one is still filling'
  catches 'reuse before wait' 'missing wait: a buffer was changed while a transfer was sending it'
  catches 'no fence before signal' 'in mppa_async_postadd: missing fence: a put to a cluster'
  catches 'no wait for fence' 'in mppa_rpc_barrier_all: missing fence: a put to DDR'
  catches 'get before fence' 'missing fence: data is read while a put to it is still on its way'
  catches 'no write-back' "in mppa_async_put: missing fence: this PE's stores"
  catches 'no write-back at barrier' "in pthread_barrier_wait: missing fence: this PE's stores"
  catches 'no invalidation' 'wrong result: -nan'
  catches 'no invalidation at barrier' 'missing invalidation'
  catches 'buffer overflow' "overflow: a transfer covers bytes 64 to 1087 of 'tile', which has 1024"
  catches 'block overflow' 'overflow: a block of 16 x 16 x 1 at (1,0,0) leaves its array'
  catches 'segment overflow' 'of a segment that has'
  catches 'too many threads' 'all 16 PEs of the cluster have a thread'
  catches 'no signal' 'deadlock: the host waits in mppa_async_evalcond; MPPA cluster 0, PE 0 waits'
done
catches 'no purge' 'call __builtin_k1_wpurge and __builtin_k1_fence first'
fails_with 'Coolidge does not have this call' ./host bostan.elf coolidge none

build_device mppa_device.c large.elf -DBOSTAN -DSPARE_BYTES=2000000
fails_with 'overflow: the MPPA program' ./host large.elf bostan none

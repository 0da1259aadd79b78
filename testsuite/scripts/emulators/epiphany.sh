# shellcheck shell=bash
# The Epiphany emulator runs a correct hand-written program and catches each mistake in it.
# shellcheck source=testsuite/scripts/emulators/parts/build.bash
source "$HERE/parts/build.bash"
build_host epiphany_host.c host
build_device epiphany_device.c device.elf

./host device.elf 4 none
./host device.elf 8 none

catches() {
  fails_with "$2" ./host device.elf 4 "$1"
}
catches 'load before wait' 'wrong result: -nan'
catches 'store before wait' 'missing wait: a buffer was changed while a transfer was filling it'
catches 'send before wait' 'missing wait: a transfer uses a buffer that an earlier one is still filling'
catches 'reuse before wait' 'missing wait: a buffer was changed while a transfer was sending it'
catches 'exit before wait' 'in the return from main: missing wait: DMA channel 0 is still busy'
catches 'no message mode' 'missing wait: without E_DMA_MSGMODE'
catches 'barrier for a fence' 'wrong result: -nan'
catches 'flag by other means' 'missing fence: data is read while a store to it from Epiphany core'
catches 'buffer overflow' "core (0,0), in e_dma_start: overflow: a transfer covers bytes 0 to 1087 of 'tile', which has 1024"
catches 'window overflow' 'of the window, which has 33554432'
catches 'host overflow' 'e_write: overflow'
catches 'deep stack' 'overflow: the stack has outgrown'
catches 'wide count' 'the count 65536 does not fit in its 16 bits'
catches 'unmasked stride' 'the outer stride -4 does not fit in its 16 bits'
catches 'misaligned' 'not aligned to its elements of 4 bytes'
catches 'wrong signal' 'deadlock: the host waits in e_read; Epiphany core (0,0) waits in e_wait'
catches 'bare spin' 'deadlock: a loop waits without a vendor call'
catches 'no unlock' 'waits in e_mutex_lock'
catches 'barrier left out' 'core (0,0) waits in e_barrier; Epiphany core (1,1) has ended'

build_device epiphany_device.c large.elf -DSPARE_BYTES=31000
fails_with 'overflow: the variables of the Epiphany program take' ./host large.elf 4 none
fails_with 'cannot read the device program absent.elf' ./host absent.elf 4 none
fails_with 'cannot load the device program' ./host "$HERE/parts/ring.h" 4 none

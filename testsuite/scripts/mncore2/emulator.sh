#!/bin/bash
# Hand-written kernels and a hand-written host get from the emulator what the reference promises.
{
  echo '((:version :0.1) (:reserved_wait_tag #x3f)'
  for slot in 8 24 40 56 72; do
    echo "(:slot $slot :addr 0 :send_wait_tag 1) (:slot $((slot + 8)) :addr 16384 :recv_wait_tag 2)"
  done
  echo '(:slot 88 :src-slot 24 :addr-offset 8) (:boundary_flags bf0 :addr 32768)'
  echo '(:identify 0 :addr 49152) (:buffer nbuf0 :place :pdm0 :addr 65536 :buf_size 4160))'
} >k.param
mncl2-check "$HERE/parts/builtins.cl" k.param -o k.idma.dat
acc2mncl-cc --target=mncore2 -I"$BUILD/include/acc2mncl" "$HERE/parts/builtins_host.c" -o host -lm
./host
fails_with "needs the boundary flags" ./host without-tables

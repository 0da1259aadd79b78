# shellcheck shell=bash
# Kernels with run-time sizes are compiled at first launch, and cached.
export ACC2MNCL_CACHE=$PWD/cache
entries() {
  find "$1" -mindepth 1 | wc -l
}

cc -O2 "$ROOT/examples/gemm.c" -o serial
acc2mncl --require-offload "$ROOT/examples/gemm.c" -o out
make -s -C out
printf '#!/bin/sh\necho >>"%s/calls"\nexec cc "$@"\n' "$PWD" >counting-cc
chmod +x counting-cc
export ACC2MNCL_DEVICE_CC=$PWD/counting-cc

# Concurrent first runs leave one entry, which later runs use.
for run in 1 2 3; do
  out/gemm 40 >"run$run" &
done
wait
for run in 1 2 3; do
  same "$(./serial 40)" "$(cat "run$run")"
done
same 1 "$(entries cache)"
same 700 "$(stat -c %a cache)"
: >calls
same "$(./serial 40)" "$(out/gemm 40)"
not test -s calls

# A damaged entry is replaced, and other sizes get their own.
for entry in cache/*; do
  truncate --size 5000 "$entry"
done
same "$(./serial 40)" "$(out/gemm 40)"
same "$(./serial 150)" "$(out/gemm 150)"
same 2 "$(entries cache)"

# A cache that others can write to is neither read nor written.
chmod 777 cache
: >calls
same "$(./serial 40)" "$(out/gemm 40)"
test -s calls
chmod 700 cache

# A hand edit is compiled, not answered from the cache.
sed -i 's/dot += /dot -= /' out/gemm.cl
make -s -C out
same "-$(./serial 40)" "$(out/gemm 40)"

# With no compiler, only a program whose sizes were fixed can run on the device.
export ACC2MNCL_DEVICE_CC=$PWD/missing
fails_with "could not be compiled for these sizes" out/gemm 41
acc2mncl-cc --require-offload --size m=40 --size n=40 --size depth=40 "$ROOT/examples/gemm.c" -o fixed
same "$(./serial 40)" "$(./fixed 40)"
same "$(./serial 30)" "$(./fixed 30)"
fails_with "larger than the size that its kernel was compiled for" ./fixed 150

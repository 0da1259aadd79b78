# shellcheck shell=bash
# Each benchmark, at a small size, prints what its serial build does and gets its optimisations.
export ACC2MNCL_CACHE_BYTES=32768 OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive

# check NAME SIZE TEXT...: --info or the trace must say each text.
check() {
  local source=$ROOT/benchmarks/programs/$1.c size=$2 text
  shift 2
  gcc -O1 "$source" -o serial -lm
  acc2mncl-cc --target=cpu --require-offload --info -O2 "$source" -o offloaded -lm >said 2>&1
  paste <(./serial "$size" 8) <(ACC2MNCL_TRACE=1 ./offloaded "$size" 8 2>>said) |
    awk 'NF != 2 || ($1 - $2)^2 > 1e-8 * $1^2 { print; wrong = 1 } END { exit wrong || !NR }'
  for text in "$@"; do
    grep -q "$text" said || same "$text" "$(cat said)"
  done
}

check jacobi2d 130 "vector loop over j" "are swapped" "a chain of 16 launches"
check heat2d 130 "a chain of 8 launches"
check jacobi3d 40 "are swapped" "a chain of"
check heat3d 40 "a chain of"
check laplace 130 "are swapped" "a chain of 2 launches"
check himeno 17 "vector loop over k"
check wave 40 "vector loop over z"
check fdtd 130 "a chain of"
check lbm 70 "vector loop over x" "a chain of"
check gemm 70 "register blocks"
check nbody 100 "around the inner loops"
check cg 40 "a chain of 3 launches"

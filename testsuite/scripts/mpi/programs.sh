#!/bin/bash
# Unchanged programs print what their serial builds print, on any number of ranks.
# shellcheck source=testsuite/scripts/mpi/parts/job.sh
. "$HERE/parts/job.sh"

check() {
  "$ROOT/testsuite/run" --build "$BUILD" --flags=--mpi --target="$1" \
    --launcher "mpirun --oversubscribe -n $2" "${@:3}"
}

check cpu 3 "$ROOT"/examples/{himeno,laplace,life,nbody,sparse,separate_memory,wave}.c \
  "$ROOT/examples/heat.f90" "$ROOT/testsuite/programs/passes/subscripts.c"
check cpu 1 "$ROOT/examples/life.c"
check cpu 8 "$ROOT"/examples/{gemm,stencil7}.c
for target in mncore epiphany mppa; do
  check "$target" 2 "$ROOT/examples/laplace.c"
done
"$ROOT/testsuite/random/run" 1 6 --build "$BUILD" --target=cpu --flags=--mpi \
  --launcher "mpirun --oversubscribe -n 4"

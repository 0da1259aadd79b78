#!/bin/bash
# Only halos pass between ranks, deep ones in few messages, and a `node` clause sets the division.
# shellcheck source=testsuite/scripts/mpi/parts/job.sh
. "$HERE/parts/job.sh"
cube=$ROOT/benchmarks/nodes/cube.c

cc -O2 "$cube" -o serial
acc2mncl-cc --target=cpu --mpi --require-offload -O2 "$cube" -o cube
want=$(./serial 192 16)
same "${want:0:8}" "$(on 8 ./cube 192 16 | cut -c1-8)"
holds 'nodes == 8 and 0.8 < between_nodes / (6 * 192**2 * 4 * 16) < 1.1'
same "$(on 3 ./cube 192 16)" "$(on 3 ./cube 192 16)"
holds '0 < messages_between_nodes <= 4 * 16 / 2'

acc2mncl-cc --target=cpu --mpi --info "$HERE/parts/by_clause.c" -o by_clause 2>info
grep -q 'divided over the nodes' info
on 4 ./by_clause
holds 'halo_between_nodes == 3 * 64 * 8'
fails_with 'node(a) asks for 4 parts, but the job has 2 ranks' on 2 ./by_clause

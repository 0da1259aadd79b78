#!/bin/bash
# Halos and replicas stay current through any order of kernels, updates and empty shares.
# shellcheck source=testsuite/scripts/mpi/parts/job.sh
. "$HERE/parts/job.sh"

gcc -O1 "$HERE/parts/sequences.c" -o serial
./serial >wanted
acc2mncl-cc --mpi --target=cpu -O1 "$HERE/parts/sequences.c" -o sequences
for ranks in 2 3 4; do
  on "$ranks" ./sequences >got
  diff wanted got
done
holds 'host_launches == 0'

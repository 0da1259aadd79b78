#!/bin/bash
# Sourced by the tests. Open MPI keeps to shared memory and the loopback interface.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_NUM_THREADS=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo

# on RANKS COMMAND...
on() {
  ACC2MNCL_STATS=stats.json timeout 120 mpirun --oversubscribe -n "$@"
}

# holds CONDITION: a Python condition on the last job's statistics.
holds() {
  python3 -c 'import json, sys
stats = json.load(open("stats.json"))
if not eval(sys.argv[1], {**stats, **stats["bytes"]}):
    sys.exit(f"{sys.argv[1]} is false of {stats}")' "$1"
}

#!/bin/bash
# The host program runs once, and a failure on any rank ends the job.
# shellcheck source=testsuite/scripts/mpi/parts/job.sh
. "$HERE/parts/job.sh"

acc2mncl-cc --target=cpu --mpi "$HERE/parts/failing.c" -o failing
status_of() {
  on 3 ./failing "$@" >output 2>errors && echo 0 || echo $?
}
same 3 "$(status_of)"
same started "$(grep started output)"
same 1 "$(status_of absent)"
grep -q "failing.c:16: error:.*unmapped" errors
same 136 "$(status_of crash)"
grep -q "rank 2" errors output

acc2mncl-cc --target=cpu --mpi "$ROOT/examples/sparse.c" -o sparse 2>warnings
grep -q "sparse.c:.*warning: this loop runs on one node: it has atomics" warnings

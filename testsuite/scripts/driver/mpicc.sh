#!/bin/bash
# With mpicc beneath, a program that calls MPI itself has one device a rank.
cp "$HERE"/parts/scale.{c,h} .
cat >ranks.c <<'END'
#include "scale.h"
#include <mpi.h>
#include <stdio.h>

int main(int count, char **words) {
  MPI_Init(&count, &words);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double a[64], total;
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 64; i++)
    a[i] = i + rank;
  scale(64, a, 2);
  MPI_Reduce(&a[10], &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%g\n", total);
  MPI_Finalize();
}
END
acc2mncl-cc --cc=mpicc --require-offload -c ranks.c scale.c
acc2mncl-cc --cc=mpicc ranks.o scale.o -o ranks
same 42 "$(mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo \
  -n 2 ./ranks)"

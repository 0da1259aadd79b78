/* cube.c as it is usually written with MPI: a slab for each rank, and an exchange every step. */
#include "../programs/benchmark.h"

#include <mpi.h>

static void sweep(int n, int first, int last, float next[restrict][n][n],
                  float now[restrict][n][n]) {
  for (int i = first; i <= last; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        next[i][j][k] = 0.25F * now[i][j][k] +
                        0.125F * (now[i][j][k - 1] + now[i][j][k + 1] + now[i][j - 1][k] +
                                  now[i][j + 1][k] + now[i - 1][j][k] + now[i + 1][j][k]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int n = argument(argc, argv, 1, 40), steps = argument(argc, argv, 2, 10), rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int start = n * rank / ranks, planes = n * (rank + 1) / ranks - start;
  int below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
      above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  float(*now)[n][n] = zeroed(planes + 2, sizeof *now),
  (*next)[n][n] = zeroed(planes + 2, sizeof *next);
  for (int i = 1; i <= planes; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        now[i][j][k] = next[i][j][k] = noise(((long)(start + i - 1) * n + j) * n + k);

  for (int step = 0; step < steps; step++) {
    MPI_Sendrecv(now[1], n * n, MPI_FLOAT, below, 0, now[planes + 1], n * n, MPI_FLOAT, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now[planes], n * n, MPI_FLOAT, above, 0, now[0], n * n, MPI_FLOAT, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sweep(n, 1 + (rank == 0), planes - (rank == ranks - 1), next, now);
    float(*old)[n][n] = now;
    now = next;
    next = old;
  }

  double own = 0, check = 0;
  for (int i = 1; i <= planes; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        own += (now[i][j][k] - 0.5) * (now[i][j][k] - 0.5) * (1 + (k & 7));
  MPI_Reduce(&own, &check, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.9e\n", check);
  free(now);
  free(next);
  MPI_Finalize();
}

/* The job of the hand-written programs. Each worker fetches a tile of a matrix and passes its first
   row to the next worker round a ring, which adds it to every row of its own tile and stores the
   tile back. On request they make one mistake. */
#ifndef RING_H
#define RING_H

#include <stdio.h>
#include <string.h>

enum { SIDE = 16, MAX_WORKERS = 64 };

typedef struct {
  char mistake[32];
  long long workers, finished;
  int done[MAX_WORKERS];
  float matrix[SIDE][MAX_WORKERS * SIDE];
} Job;

static inline float first_value(int row, int column) {
  return (float)(row * 10000 + column);
}

static inline void set_up_job(Job *job, int workers, const char *mistake) {
  snprintf(job->mistake, sizeof job->mistake, "%s", mistake);
  job->workers = workers;
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < workers * SIDE; column++)
      job->matrix[row][column] = first_value(row, column);
}

static inline int check_job(const Job *job) {
  int columns = (int)job->workers * SIDE;
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < columns; column++) {
      float passed = first_value(0, (column + columns - SIDE) % columns);
      if (job->matrix[row][column] != first_value(row, column) + passed) {
        fprintf(stderr, "wrong result: %g\n", job->matrix[row][column]);
        return 1;
      }
    }
  return 0;
}

#endif

/* Array types whose lengths are known only at run time.
   targets: cpu
   flags: -Wall -Wextra -Werror */
#include <stdio.h>
#include <stdlib.h>

static void print_sum(const double *values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] * (i % 7 + 1);
  printf("%.10g\n", sum);
}

static void whole_parameter(int rows, int columns, double a[rows + 1][columns]) {
#pragma acc parallel loop copy(a)
  for (int i = 0; i <= rows; i++)
    for (int j = 0; j < columns; j++)
      a[i][j] += i * 10 + j;
}

/* The type keeps the length that it was declared with. */
static void changed_length(int rows, int columns, double (*a)[columns]) {
  columns = 2;
#pragma acc parallel loop copy(a [0:rows])
  for (int i = 0; i < rows; i++)
    a[i][columns] += sizeof a[0];
}

static void viewed_as_rows(int rows, int columns, double *flat) {
  typedef double Row[columns];
#pragma acc parallel loop copy(flat [0:rows * columns])
  for (int i = 0; i < rows; i++) {
    double(*grid)[columns] = (double(*)[columns])flat;
    Row *same = (Row *)flat;
    grid[i][1] += same[i][0];
  }
}

static void local_arrays(int rows, int columns) {
  double cube[rows][2][columns];
#pragma acc parallel loop
  for (int i = 0; i < rows; i++) {
    double work[columns + 1];
    for (int j = 0; j <= columns; j++)
      work[j] = i + j;
    for (int j = 0; j < columns; j++) {
      cube[i][0][j] = work[j + 1];
      cube[i][1][j] = sizeof work;
    }
  }
  print_sum(&cube[0][0][0], rows * 2 * columns);
}

int main(int count, char **words) {
  int rows = count > 1 ? 7 : 6, columns = words[0] ? 9 : 8;
  double *values = calloc((size_t)rows * columns, sizeof *values);
  whole_parameter(rows - 1, columns, (void *)values);
  print_sum(values, rows * columns);
  changed_length(rows, columns, (void *)values);
  print_sum(values, rows * columns);
  viewed_as_rows(rows, columns, values);
  print_sum(values, rows * columns);
  local_arrays(rows, columns);
  free(values);
}

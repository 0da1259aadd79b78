/* Routines, structs and tables of rows, which hide a kernel's accesses. */
#include "parts/checksum.h"

#include <math.h>

typedef struct {
  int rows, columns;
  double *now, *next;
  double weights[3];
} Field;

typedef struct {
  double position[3], mass;
} Particle;

static double bias = 2;
#pragma acc declare copyin(bias)

#pragma acc routine seq
static double neighbours(const Field *field, int i, int j) {
  if (j == 0)
    return bias;
  return field->now[i * field->columns + j - 1] * field->weights[0] +
         field->now[(i + 1) * field->columns + j];
}

#pragma acc routine seq
static void split(double value, double *whole, double *rest) {
  *whole = floor(value / 3);
  *rest = value - 3 * *whole;
}

#pragma acc routine vector
static void scale_row(int length, double row[length], double factor) {
#pragma acc loop vector
  for (int j = 0; j < length; j++)
    row[j] *= factor;
}

#pragma acc routine seq
static int first_above(int limit, double value) {
  for (int power = 0; power < 8; power++)
    if (value * (1 << power) > limit)
      return power;
  return -1;
}

static void relax(Field *field) {
#pragma acc parallel loop collapse(2) present(field [0:1])
  for (int i = 0; i < field->rows - 1; i++)
    for (int j = 0; j < field->columns; j++) {
      double whole, rest;
      split(neighbours(field, i, j), &whole, &rest);
      field->next[i * field->columns + j] = whole - rest + first_above(40, rest);
    }
#pragma acc parallel loop gang present(field [0:1])
  for (int i = 0; i < field->rows; i++)
    scale_row(field->columns, field->next + i * field->columns, i);
}

static void fields(int rows, int columns) {
  int cells = rows * columns;
  Field field = {rows, columns, filled(cells), filled(cells), {0.5, 2, 3}};
  bias = 4;
#pragma acc update device(bias)
#pragma acc data copyin(field, field.now [0:cells]) copy(field.next [0:cells])
  relax(&field);
  show(field.next, cells);
  free(field.now);
  free(field.next);
}

static void particles(void) {
  static Particle all[200];
  for (int i = 0; i < 200; i++)
    all[i] = (Particle){{i, i % 7, 1}, 1 + i % 3};
#pragma acc parallel loop
  for (int i = 0; i < 200; i++) {
    Particle *particle = &all[i];
    for (int axis = 0; axis < 3; axis++)
      particle->position[axis] += particle->mass * axis;
  }
  for (int i = 0; i < 200; i += 67)
    show(all[i].position, 3);
}

static void row_tables(int rows, int columns) {
  double **in = malloc(rows * sizeof *in), **out = malloc(rows * sizeof *out);
  for (int i = 0; i < rows; i++) {
    in[i] = filled(columns);
    out[i] = filled(columns);
  }
#pragma acc parallel loop copyin(in [0:rows] [0:columns]) copy(out [0:rows] [0:columns])
  for (int i = 1; i < rows; i++)
    for (int j = 1; j < columns; j++)
      out[i][j] += in[i - 1][j] - in[i][j - 1];
  for (int i = 0; i < rows; i++) {
    show(out[i], columns);
    free(in[i]);
    free(out[i]);
  }
  free(in);
  free(out);
}

int main(void) {
  fields(30, 50);
  particles();
  row_tables(12, 40);
}

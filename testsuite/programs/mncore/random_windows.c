/* A random sequence of kernels and updates on random windows of three arrays, which tries the
   bookkeeping of resident blocks. Cells are hashes, so one stale value changes the outcome. The
   arguments are a seed and a number of rounds.
   targets: mncore mncore-small */
#include <stdio.h>
#include <stdlib.h>

enum { ARRAYS = 3, STEPS = 14, KINDS = 13 };

typedef struct {
  int top, bottom, left, right;
} Window;

static int rows = 150, columns = 140;

static int draw(int low, int high) {
  return low + (int)(random() % (high - low + 1));
}

static Window draw_window(void) {
  if (draw(0, 2))
    return (Window){2, rows - 2, 2, columns - 2};
  int top = draw(2, rows - 3), left = draw(2, columns - 3);
  return (Window){top, draw(top + 1, rows - 2), left, draw(left + 1, columns - 2)};
}

#define AT(i, j) ((i)*n + (j))

static void nest(int kind, long *out, const long *in, int m, int n, int top, int bottom, int left,
                 int right) {
  if (kind == 0) {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = (in[AT(i - 1, j)] + 3 * in[AT(i, j + 1)] + 5 * in[AT(i + 2, j)]) % 9973;
  } else if (kind == 1) {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = (out[AT(i, j)] + in[AT(i - 1, j - 2)] + 7 * in[AT(i + 1, j + 1)]) % 9973;
  } else if (kind == 2) {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = in[AT(i, j)];
  } else if (kind == 3) {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = (in[AT((i + m - 3) % m, j)] + 2 * in[AT(i, (j + 4) % n)]) % 9973;
  } else if (kind == 4) {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = (in[j * m + i] + 2 * in[j] + 3 * in[AT(i, 1)]) % 9973;
  } else if (kind == 5) {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = (in[AT(m - 1 - i, n - 1 - j)] + 1) % 9973;
  } else {
#pragma acc parallel loop collapse(2) present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        if ((i + j) % 3)
          out[AT(i, j)] = (in[AT(i, j + 3)] + 2 * in[AT(i, j - 3)]) % 9973;
  }
}

static void line(int kind, long *out, const long *in, int n, int top, int bottom, int left,
                 int right) {
  if (kind == 7) {
#pragma acc parallel loop present(out[:1], in[:1])
    for (int j = left; j < right; j++)
      out[AT(top, j)] = (out[AT(top - 1, j)] + in[AT(bottom, j - 1)]) % 9973;
  } else if (kind == 8) {
#pragma acc parallel loop present(out[:1], in[:1])
    for (int i = top; i < bottom; i++)
      for (int j = left; j < right; j++)
        out[AT(i, j)] = (out[AT(i, j - 1)] + in[AT(i, j)]) % 9973;
  } else {
    long total = 0;
#pragma acc parallel loop present(out[:1], in[:1]) reduction(+ : total)
    for (int cell = AT(top, left); cell < AT(bottom, right); cell++)
      total += out[cell] = (in[cell] + cell) % 9973;
    printf("%ld\n", total);
  }
}

static void update(long *array, int first, int count) {
#pragma acc update self(array [first:count])
  for (int cell = first; cell < first + count; cell += 3)
    array[cell] = (array[cell] + cell) % 9973;
#pragma acc update device(array [first:count])
}

static void step(long *out, long *in) {
  int kind = draw(0, KINDS - 1), m = rows, n = columns;
  Window w = draw_window();
  if (kind == 6 && draw(0, 1)) {
    /* The same memory, as rows that start elsewhere. */
    out += 17, in += columns + 5, m -= 2;
    w.bottom -= 2;
  }
  if (kind < 7) {
    nest(kind, out, in, m, n, w.top, w.bottom, w.left, w.right);
  } else if (kind < 10) {
    line(kind, out, in, n, w.top, w.bottom, w.left, w.right);
  } else if (kind == 10) {
    update(out, AT(w.top, w.left), draw(1, 2 * n));
  } else {
    for (int time = draw(1, 4); time > 0; time--) {
      nest(0, out, in, m, n, w.top, w.bottom, w.left, w.right);
      nest(2, in, out, m, n, w.top, w.bottom, w.left, w.right);
    }
  }
}

static void play_round(long **arrays, int cells) {
  long *a = arrays[0], *b = arrays[1], *c = arrays[2];
#pragma acc data copy(a[:cells], b[:cells], c[:cells])
  for (int count = draw(1, STEPS); count > 0; count--) {
    int out = draw(0, ARRAYS - 1);
    step(arrays[out], arrays[(out + draw(1, ARRAYS - 1)) % ARRAYS]);
  }
  long sum = 0;
  for (int cell = 0; cell < cells; cell++)
    sum = (sum * 31 + a[cell] + 3 * b[cell] + 5 * c[cell]) % 1000003;
  printf("%ld\n", sum);
}

int main(int count, char **words) {
  srandom(count > 1 ? strtol(words[1], NULL, 10) : 1);
  int cells = rows * columns;
  long *arrays[ARRAYS];
  for (int a = 0; a < ARRAYS; a++)
    if (!(arrays[a] = calloc(cells, sizeof(long))))
      abort();
  for (long round = count > 2 ? strtol(words[2], NULL, 10) : 30; round > 0; round--) {
    for (int cell = 0; cell < ARRAYS * cells; cell++)
      arrays[cell % ARRAYS][cell / ARRAYS] = draw(0, 9972);
    play_round(arrays, cells);
  }
  for (int a = 0; a < ARRAYS; a++)
    free(arrays[a]);
}

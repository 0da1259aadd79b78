/* Types keep the host's sizes, signs and layouts on the device, and users' names stay theirs.
   targets: epiphany mppa mppa-bostan */
#include <stdio.h>
#include <stdlib.h>

enum { N = 3001 };

typedef struct {
  int x, y, z;
} Triple;

typedef struct {
  char tag;
  float weights[3];
  Triple corner;
  short shorts[3];
  unsigned low : 3, high : 9;
} Task;

typedef struct {
  _Alignas(16) float x;
  float y, z, w;
} Quad;

static Quad quads[N];
static Task tasks[N];
static long wide[N];
static char letters[N];

int main(void) {
  const Triple box = {3, 4, 5};
  Triple task = {box.z, 7, 11};
  long chip_flags = 1L << 40, total = 0;
  for (int i = 0; i < N; i++) {
    tasks[i] = (Task){(char)i, {1, (float)i, 2}, {i, -i, 1}, {1, 2, (short)-i}, i % 8, i % 500};
    letters[i] = (char)(i * 3);
  }
#pragma acc parallel loop firstprivate(task) reduction(+ : total) copy(tasks, letters) copyout(wide)
  for (long i = 0; i < N; i++) {
    wide[i] = labs(letters[i] * chip_flags) + i * i * i * i + tasks[i].shorts[2];
    tasks[i].corner.z = tasks[i].tag * task.y + (int)tasks[i].weights[1] + box.y;
    tasks[i].high = tasks[i].low + tasks[i].high / 2;
    letters[i] = (char)(letters[i] / 2);
    total += wide[i];
    quads[i] = (Quad){quads[i].w, 1, 2, (float)i};
  }
  unsigned long check = 0;
  for (int i = 0; i < N; i++)
    check = check * 31 + (int)quads[i].w + wide[i] + letters[i] + tasks[i].corner.z +
            tasks[i].corner.y + tasks[i].high;
  printf("%ld %lu\n", total, check);
}

/* Each data directive moves what it should and no more. Device memory is separate, so host values
   show what was moved.
   self-checking
   targets: cpu
   flags: -Wall -Wextra -Werror */
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 8 };

#define CHECK(condition)                                                                           \
  if (!(condition))                                                                                \
  exit(printf("line %d: %s\n", __LINE__, #condition) > 0)

static void fill_on_device(int *values, int count, int value) {
#pragma acc parallel loop present(values [0:count])
  for (int i = 0; i < count; i++)
    values[i] = value;
}

static void sections(void) {
  int grid[N][N] = {{0}};
#pragma acc enter data create(grid)
  fill_on_device(&grid[0][0], N * N, 1);
#pragma acc update self(grid [1:2] [3:2], grid[5] [6:], grid[7][0])
  int moved = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      moved += grid[i][j];
  CHECK(moved == 7 && grid[2][4] && grid[5][7] && grid[7][0]);
#pragma acc enter data copyin(grid[N][N])
#pragma acc exit data delete (grid)
  CHECK(acc_is_present(grid, sizeof grid));
#pragma acc enter data copyin(grid)
#pragma acc exit data copyout(grid) finalize
  CHECK(grid[0][0] == 1 && !acc_is_present(grid, sizeof grid));
#pragma acc update self(grid) if_present
}

static void rows_of_pointers(void) {
  int *rows[N], **table = rows;
  for (int i = 0; i < N; i++)
    rows[i] = malloc(N * sizeof(int));
#pragma acc parallel loop copyout(table [0:N] [0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      table[i][j] = i * N + j;
  CHECK(rows[N - 1][N - 1] == N * N - 1);
  for (int i = 0; i < N; i++)
    free(rows[i]);
}

typedef struct {
  int count;
  int *values;
} Vector;

static void members(Vector *absent) {
  int storage[N] = {0};
  Vector vector = {N, storage}, *pointer = &vector;
#pragma acc data copyin(pointer [0:1]) copy(pointer->values [0:pointer->count])
#pragma acc parallel loop
  for (int i = 0; i < pointer->count; i++)
    pointer->values[i] = i;
  CHECK(vector.values == storage && storage[N - 1] == N - 1);
#pragma acc data copy(absent->values [0:absent->count]) if (absent)
  CHECK(!absent);
}

static int leaves_early(int *values) {
#pragma acc data copyout(values [0:N])
  {
    fill_on_device(values, N, 5);
    if (values[0] != 5)
      return 1;
  }
  return 0;
}

static void declared(int *values) {
#pragma acc declare copy(values [0:N])
  fill_on_device(values, N, 6);
  CHECK(values[0] == 5);
}

static void scopes(void) {
  int values[N] = {0};
  CHECK(leaves_early(values) && values[0] == 5 && !acc_is_present(values, sizeof values));
  declared(values);
  CHECK(values[0] == 6);
}

static void device_addresses(void) {
  int values[N] = {0}, *device = NULL, *host = NULL;
#pragma acc data copy(values)
  {
#pragma acc host_data use_device(values)
    device = values;
#pragma acc host_data use_device(values) if (0)
    host = values;
    CHECK(device == acc_deviceptr(values) && host == values);
#pragma acc parallel loop deviceptr(device)
    for (int i = 0; i < N; i++)
      device[i] = 3;
  }
  CHECK(values[N - 1] == 3);
}

static void conditions(void) {
  int values[N] = {0}, queue = 0;
#pragma acc data create(values)
  {
#pragma acc serial if (values[0] + 0.5) async(queue++)
    values[0] = 1;
#pragma acc serial if (queue == 0)
    values[1] = 1;
#pragma acc serial self
    values[2] = 1;
#pragma acc serial self(queue == 0)
    values[3] = 1;
#pragma acc wait(queue++)
  }
  CHECK(queue == 2 && !values[0] && values[1] && values[2] && !values[3]);
}

static void device_control(void) {
#pragma acc init
#pragma acc set default_async(4)
  CHECK(acc_get_default_async() == 4);
#pragma acc set device_type(host)
  CHECK(acc_get_device_type() == acc_device_host);
#pragma acc set device_type(default) device_num(0)
  CHECK(acc_get_device_type() != acc_device_host);
#pragma acc shutdown
}

static int *global_values;
#pragma acc declare create(global_values)

#pragma acc routine seq
static int global_value(int i) {
  return global_values[i];
}

static void global_pointer(void) {
  static int storage[N] = {4, 5};
  global_values = storage;
  int sum = 0;
#pragma acc enter data copyin(global_values [0:N])
  storage[0] = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += global_value(i);
#pragma acc exit data delete (global_values [0:N])
  CHECK(sum == 9);

  global_values = acc_malloc(sizeof storage);
  acc_memcpy_to_device(global_values, storage, sizeof storage);
#pragma acc update device(global_values)
#pragma acc serial copyout(sum)
  sum = global_value(1);
  acc_free(global_values);
  CHECK(sum == 5);
}

int main(void) {
  sections();
  rows_of_pointers();
  members(NULL);
  scopes();
  device_addresses();
  conditions();
  global_pointer();
  device_control();
}

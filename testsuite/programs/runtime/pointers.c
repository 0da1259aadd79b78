/* Which device memory a kernel's pointers find.
   self-checking
   may run on the host: all
   environment: ACC2MNCL_CACHE_BYTES=4096 */
#include <assert.h>
#include <openacc.h>

enum { N = 5000 };
static struct { int before[N], middle[N], after[N]; } arrays;

static void copy_shifted(int n, int *to, const int *from) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

static void unmapped_pointers_that_overlap(void) {
  int *cells = arrays.before;
  copy_shifted(N - 1, cells + 1, cells);
  assert(cells[N - 1] == N - 1);
}

static void a_section_that_starts_inside_a_neighbour(void) {
  int *base = arrays.middle - 100;
#pragma acc data copyin(arrays.before [0:N])
#pragma acc parallel loop copyout(base [100:N])
  for (int i = 0; i < N + 100; i++)
    if (i >= 100)
      base[i] = 2 * i;
  assert(arrays.middle[0] == 200 && arrays.before[N - 1] == N - 1);
}

static void members_mapped_one_by_one(void) {
#pragma acc data copyin(arrays.before [0:N]) copyout(arrays.after [0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    arrays.after[i] = -arrays.before[i];
  assert(arrays.after[77] == -77 && arrays.middle[1] == 202);
}

static void a_device_pointer_into_the_middle(void) {
  int *memory = acc_malloc(2 * sizeof arrays.after), *half = memory + N, last;
#pragma acc parallel loop deviceptr(half)
  for (int i = -N; i < N; i++)
    half[i] = i;
  acc_memcpy_from_device(&last, memory + 2L * N - 1, sizeof last);
  assert(last == N - 1);
  acc_free(memory);
}

static void a_table_that_is_mapped_for_each_launch(void) {
  int *cells = arrays.after, step[1];
#pragma acc data copy(cells [0:N])
  for (step[0] = 1; step[0] <= 4; step[0]++) {
#pragma acc parallel loop copyin(step)
    for (int i = 0; i < N; i++)
      cells[i] += step[i / N];
  }
  assert(cells[3] == 7);
}

static void an_array_of_each_time_step(void) {
  long total = 0;
#pragma acc parallel copy(total)
#pragma acc loop seq
  for (int step = 0; step < 20; step++) {
    int ramp[N];
#pragma acc loop
    for (int i = 0; i < N; i++)
      ramp[i] = i * step;
#pragma acc loop reduction(+ : total)
    for (int i = 1; i < N; i++)
      total += ramp[i] - ramp[i - 1];
  }
  assert(total == 190L * (N - 1));
}

static void a_constant_that_is_copied_back(const int *table) {
  int sum = 0;
#pragma acc parallel loop copy(table [0:3]) reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += table[i % 3];
  assert(sum == 2 * N - 1);
}

static void a_short_array_that_a_flag_keeps_unread(const int *extra, int uses_extra) {
#pragma acc parallel loop
  for (long i = 0; i < N; i++)
    arrays.after[i] = uses_extra ? extra[i * 100000] : 5;
  assert(arrays.after[N - 1] == 5);
}

int main(void) {
  static const int table[] = {1, 2, 3};
  unmapped_pointers_that_overlap();
  a_section_that_starts_inside_a_neighbour();
  members_mapped_one_by_one();
  a_device_pointer_into_the_middle();
  a_table_that_is_mapped_for_each_launch();
  an_array_of_each_time_step();
  a_constant_that_is_copied_back(table);
  a_short_array_that_a_flag_keeps_unread(table, 0);
}

/* Random sequences of launches on the cpu target, against the same launches run one by one. Cells
   are hashes, so one iteration out of order changes the outcome. */
#include <acc2mncl_kernel.h>
#include <openacc.h>

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ARRAYS = 3, MOST_STEPS = 5, MOST_CELLS = 160 * 160 };

typedef struct {
  unsigned *to, *from;
  long columns;
  long least[2], greatest[2];
  long offsets[2][2]; /* the lower and the upper one on each axis */
  long periods[2];
  enum { STENCIL, IN_PLACE, COPY, FLAT_COPY } kind;
} Step;

extern const acc2mncl_target acc2mncl_cpu_target;
static const acc2mncl_unit unit = {&acc2mncl_cpu_target, "cpu", true};
static unsigned actual[ARRAYS][MOST_CELLS], expected[ARRAYS][MOST_CELLS];
static _Atomic long boxes_run, copies_run;

static long draw(long low, long high) {
  return low + random() % (high - low + 1);
}

static long moved(const Step *step, int axis, long counter, int end) {
  long subscript = counter + step->offsets[axis][end], period = step->periods[axis];
  return period ? (subscript + period) % period : subscript;
}

static void run_box(const void *arguments, const acc2mncl_box *box, void *const *partials) {
  (void)partials;
  const Step *step = arguments;
  boxes_run++;
  copies_run += step->kind >= COPY;
  if (step->kind == FLAT_COPY) {
    memcpy(step->to + box->least[0], step->from + box->least[0],
           (box->greatest[0] - box->least[0] + 1) * sizeof(unsigned));
    return;
  }
  for (long i = box->least[0]; i <= box->greatest[0]; i++)
    for (long j = box->least[1]; j <= box->greatest[1]; j++) {
      unsigned *cell = &step->to[i * step->columns + j], hash = step->kind == IN_PLACE ? *cell : 0;
      for (int corner = 0; corner < (step->kind == COPY ? 1 : 4); corner++)
        hash = hash * 31 + step->from[moved(step, 0, i, corner / 2) * step->columns +
                                      moved(step, 1, j, corner % 2)];
      *cell = hash;
    }
}

static const acc2mncl_parameter parameters[] = {
    {"to", offsetof(Step, to), sizeof(void *), ACC2MNCL_BYTES, true},
    {"from", offsetof(Step, from), sizeof(void *), ACC2MNCL_BYTES, true}};
static const acc2mncl_schedule computing;
static const acc2mncl_schedule copying = {.copy_count = 1, .copies = &(acc2mncl_copy){0, 1}};

#define KERNEL(axes, how)                                                                          \
  {                                                                                                \
    .name = "step", .axis_count = (axes), .parameter_count = 2, .parameters = parameters,          \
    .argument_bytes = sizeof(Step), .operations = 8, .run_box = run_box, .schedule = (how)         \
  }
static const acc2mncl_kernel kernels[] = {KERNEL(2, &computing), KERNEL(2, &computing),
                                          KERNEL(2, &copying), KERNEL(1, &copying)};

static acc2mncl_box box_of(const Step *step) {
  return (acc2mncl_box){.least = {step->least[0], step->least[1]},
                        .greatest = {step->greatest[0], step->greatest[1]}};
}

static void launch(Step step) {
  int rank = kernels[step.kind].axis_count;
  acc2mncl_dimension stored[2], loaded[2];
  for (int a = 0; a < rank; a++) {
    stored[a] = (acc2mncl_dimension){.axis = a,
                                     .stride = (a + 1 < rank ? step.columns : 1) * sizeof(unsigned),
                                     .lower = step.least[a],
                                     .upper = step.greatest[a]};
    loaded[a] = stored[a];
    loaded[a].period = step.periods[a];
    loaded[a].shift = step.periods[a] ? 0 : step.offsets[a][0];
    loaded[a].below = loaded[a].shift - step.offsets[a][0];
    loaded[a].above = step.offsets[a][1] - loaded[a].shift;
    loaded[a].lower = step.periods[a] ? 0 : step.least[a] + step.offsets[a][0];
    loaded[a].upper = step.periods[a] ? step.periods[a] - 1 : step.greatest[a] + step.offsets[a][1];
  }
  unsigned flags = ACC2MNCL_WRITTEN | ACC2MNCL_OWNED | ACC2MNCL_COVERED |
                   (step.kind == IN_PLACE) * ACC2MNCL_READ;
  acc2mncl_operand operands[] = {{0, flags, sizeof(unsigned), rank, stored},
                                 {1, ACC2MNCL_READ, sizeof(unsigned), rank, loaded}};
  acc2mncl_scope *scope = acc2mncl_begin(&unit, "prog.c", 1, ACC2MNCL_STRUCTURED, true);
  acc2mncl_launch(scope, &(acc2mncl_call){&kernels[step.kind], &step, box_of(&step),
                                          .operand_count = 2, .operands = operands});
  acc2mncl_end(&scope);
}

static Step draw_stencil(const long extents[2], int to, int from) {
  Step step = {actual[to], actual[from], extents[1], .kind = draw(0, 3) ? STENCIL : IN_PLACE};
  for (int a = 0; a < 2; a++) {
    step.offsets[a][0] = draw(-2, 0);
    step.offsets[a][1] = draw(0, 2);
    step.periods[a] = draw(0, 4) ? 0 : extents[a];
    step.least[a] = step.periods[a] ? 0 : -step.offsets[a][0];
    step.greatest[a] = extents[a] - 1 - (step.periods[a] ? 0 : step.offsets[a][1]);
  }
  return step;
}

/* One row or column, anywhere or at an end, from one that is near or at the other end. */
static Step draw_line(const long extents[2], int to, int from) {
  Step step = {actual[to], actual[from], extents[1], .greatest = {extents[0] - 1, extents[1] - 1}};
  long a = draw(0, 1), last = extents[a] - 1;
  long places[] = {0, 1, last - 1, last, draw(0, last)}, place = places[draw(0, 4)];
  step.least[a] = step.greatest[a] = place;
  step.offsets[a][0] = step.offsets[a][1] = places[draw(0, 3)] - place;
  return step;
}

static Step copy_back(const long extents[2], Step stencil) {
  Step step = {stencil.from, stencil.to, extents[1], .kind = draw(0, 2) ? COPY : FLAT_COPY};
  memcpy(step.least, stencil.least, sizeof step.least);
  memcpy(step.greatest, stencil.greatest, sizeof step.greatest);
  if (step.kind == FLAT_COPY) {
    step.least[0] = 0;
    step.greatest[0] = extents[0] * extents[1] - 1;
  }
  return step;
}

static void run_both_ways(Step step) {
  launch(step);
  long boxes = boxes_run, copies = copies_run;
  step.to = expected[(step.to - actual[0]) / MOST_CELLS];
  step.from = expected[(step.from - actual[0]) / MOST_CELLS];
  acc2mncl_box box = box_of(&step);
  run_box(&step, &box, NULL);
  boxes_run = boxes;
  copies_run = copies;
}

static void map_arrays(long cells) {
  for (int a = 0; a < ARRAYS; a++) {
    for (long i = 0; i < cells; i++)
      actual[a][i] = expected[a][i] = random();
    acc_copyin(actual[a], cells * sizeof(unsigned));
  }
}

static bool unmap_and_compare(long cells) {
  for (int a = 0; a < ARRAYS; a++)
    acc_copyout(actual[a], cells * sizeof(unsigned));
  return memcmp(actual, expected, sizeof actual) == 0;
}

/* The runtime has loaded OpenMP, which read its settings before the test began. */
static void set_machine(const char *cache_bytes, int threads) {
  setenv("ACC2MNCL_CACHE_BYTES", cache_bytes, true);
  ((void (*)(int))dlsym(RTLD_DEFAULT, "omp_set_num_threads"))(threads);
}

static void check_random_programs(const char *cache_bytes, int threads) {
  set_machine(cache_bytes, threads);
  for (int seed = 0; seed < 150; seed++) {
    srandom(seed);
    long extents[] = {draw(36, 160), draw(36, 160)}, count = draw(1, MOST_STEPS);
    Step steps[MOST_STEPS];
    for (int s = 0; s < count; s++) {
      int to = (int)draw(0, ARRAYS - 1), from = (to + (int)draw(1, ARRAYS - 1)) % ARRAYS;
      steps[s] = s > 0 && steps[s - 1].kind == STENCIL && draw(0, 1)
                     ? copy_back(extents, steps[s - 1])
                     : (draw(0, 3) ? draw_stencil : draw_line)(extents, to, from);
    }
    map_arrays(extents[0] * extents[1]);
    for (long launches = draw(2, 40), l = 0; l < launches; l++)
      run_both_ways(steps[l % count]);
    cr_assert(unmap_and_compare(extents[0] * extents[1]), "seed %d", seed);
  }
}

Test(chains, one_thread_and_a_tiny_cache) {
  check_random_programs("4096", 1);
}

Test(chains, two_threads) {
  check_random_programs("16384", 2);
}

Test(chains, five_threads) {
  check_random_programs("65536", 5);
}

static void queue_jacobi_steps(int count) {
  set_machine("65536", 1);
  map_arrays(MOST_CELLS);
  Step stencil = {actual[1], actual[0], 160, {1, 1}, {158, 158}, .offsets = {{-1, 1}, {-1, 1}}};
  Step copy = {actual[0], actual[1], 160, {1, 1}, {158, 158}, .kind = COPY};
  for (int step = 0; step < count; step++) {
    run_both_ways(stencil);
    run_both_ways(copy);
  }
}

Test(chains, reading_a_clock_completes_the_queue) {
  queue_jacobi_steps(1);
  cr_assert_eq(boxes_run, 0);
  clock();
  cr_assert_gt(boxes_run, 0);
}

Test(chains, only_the_last_copy_back_is_made) {
  queue_jacobi_steps(20);
  cr_assert(unmap_and_compare(MOST_CELLS));
  cr_assert_lt(10 * copies_run, boxes_run);
}

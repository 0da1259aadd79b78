/* Along one dimension a PE's array falls into spans, each owned by one PE. Coordinates whose spans
   look alike form a class: the interior is one, and each position near an edge another. For each
   combination of classes the plan lists strided copies. */
#include "runtime/emulators/mncore/halo.h"

#include "runtime/core/services.h"
#include "runtime/layout/box.h"

#include <stdlib.h>
#include <string.h>
#include <utarray.h>

enum { KEPT_PLANS = 16 };

typedef struct {
  long target, source, length; /* in cells */
  long hop;                    /* to the owner, in PE numbers */
  long is_halo;
} Span;

typedef struct {
  int hop, target, source;
  int bytes, rows, pitch;
} Copy;

typedef struct {
  Copy *copies;
  int count;
  long bytes;
} Routine;

struct HaloPlan {
  HaloRequest request;
  PeGrid grid;
  /* A PE's routine is the sum of these for its coordinates. */
  int *routine_steps[ACC2MNCL_MAX_RANK];
  Routine *routines;
  int routine_count;
  long reach;
};

typedef struct {
  HaloPlan *plan;
  const UT_array *spans[ACC2MNCL_MAX_RANK]; /* of the class in hand */
  const Span *chosen[ACC2MNCL_MAX_RANK];
  UT_array *copies;
} Builder;

static const UT_icd span_layout = {.sz = sizeof(Span)}, copy_layout = {.sz = sizeof(Copy)};

static void free_spans(void *spans) {
  utarray_done((UT_array *)spans);
}

static const UT_icd class_layout = {.sz = sizeof(UT_array), .dtor = free_spans};

const char *halo_request_fault(const HaloRequest *request, const PeGrid *grid) {

  for (int d = 0; d < request->rank; d++) {
    const HaloDimension *dimension = &request->dimensions[d];
    long block = dimension->size - dimension->below - dimension->above;
    if (dimension->below < 0 || dimension->above < 0 || block < 1)
      return "halo_comm's sizes leave no cells inside the halo";
    if (dimension->direction >= grid->rank)
      return "halo_comm's array has a dimension that the grid lacks";
    if (dimension->period >
        block * (dimension->direction < 0 ? 1 : grid->count[dimension->direction]))
      return "halo_comm's period is longer than the array";
  }
  return NULL;
}

static long parts_along(const HaloPlan *plan, int d) {
  int direction = plan->request.dimensions[d].direction;
  return direction < 0 ? 1 : plan->grid.count[direction];
}

static UT_array spans_at(const HaloPlan *plan, int d, long coordinate) {
  const HaloDimension *dimension = &plan->request.dimensions[d];
  int inner = dimension->direction + 1;
  long pe_step = grid_pes(plan->grid.rank - inner, plan->grid.count + inner);
  long block = dimension->size - dimension->below - dimension->above;
  long end = dimension->period > 0 ? dimension->period : block * parts_along(plan, d);
  long start = coordinate * block - dimension->below;
  long stop = lesser(start + dimension->size, end + (dimension->period > 0 ? dimension->above : 0));
  UT_array spans;
  utarray_init(&spans, &span_layout);
  for (long cell = start < 0 && dimension->period <= 0 ? 0 : start; cell < stop;) {
    long wrapped = floor_remainder(cell, end), owner = wrapped / block;
    Span span = {cell - start, wrapped % block + dimension->below,
                 lesser(lesser(block - wrapped % block, end - wrapped), stop - cell),
                 (owner - coordinate) * pe_step, owner != coordinate || wrapped != cell};
    utarray_push_back(&spans, &span);
    cell += span.length;
  }
  return spans;
}

static void add_row(Builder *builder, Copy row) {
  Copy *last = utarray_back(builder->copies);
  if (last && last->hop == row.hop && last->bytes == row.bytes &&
      row.target - last->target == row.source - last->source) {
    if (last->rows == 1)
      last->pitch = row.target - last->target;
    if (row.target == last->target + last->rows * last->pitch) {
      last->rows++;
      return;
    }
  }
  utarray_push_back(builder->copies, &row);
}

/* `target` and `source` are offsets in cells over the dimensions before `d`. */
static void add_rows(Builder *builder, int d, long target, long source, long hop) {
  const HaloRequest *request = &builder->plan->request;
  const Span *span = builder->chosen[d];
  target = target * request->dimensions[d].size + span->target;
  source = source * request->dimensions[d].size + span->source;
  hop += span->hop;
  if (d + 1 < request->rank) {
    for (long cell = 0; cell < span->length; cell++)
      add_rows(builder, d + 1, target + cell, source + cell, hop);
    return;
  }
  long bytes = request->element_bytes,
       pes = grid_pes(builder->plan->grid.rank, builder->plan->grid.count);
  add_row(builder, (Copy){hop, target * bytes, source * bytes, span->length * bytes, 1, 0});
  long distance = lesser(labs(hop), pes - labs(hop));
  if (distance > builder->plan->reach)
    builder->plan->reach = distance;
}

static void choose_spans(Builder *builder, int d, long halo_dimensions) {
  if (builder->plan->request.faces_only && halo_dimensions > 1)
    return;
  if (d == builder->plan->request.rank) {
    if (halo_dimensions)
      add_rows(builder, 0, 0, 0, 0);
    return;
  }
  for (const Span *span = NULL; (span = utarray_next(builder->spans[d], span));) {
    builder->chosen[d] = span;
    choose_spans(builder, d + 1, halo_dimensions + span->is_halo);
  }
}

static bool same_spans(const UT_array *first, const UT_array *second) {
  return second && utarray_len(first) == utarray_len(second) &&
         (!utarray_len(first) || !memcmp(first->d, second->d, utarray_len(first) * sizeof(Span)));
}

static UT_array *find_classes(HaloPlan *plan, int d) {
  UT_array *classes;
  utarray_new(classes, &class_layout);
  plan->routine_steps[d] = allocate(parts_along(plan, d) * sizeof(int));
  for (long coordinate = 0; coordinate < parts_along(plan, d); coordinate++) {
    UT_array spans = spans_at(plan, d, coordinate);
    if (same_spans(&spans, utarray_back(classes)))
      utarray_done(&spans);
    else
      utarray_push_back(classes, &spans);
    plan->routine_steps[d][coordinate] = (int)(utarray_len(classes) - 1) * plan->routine_count;
  }
  plan->routine_count *= (int)utarray_len(classes);
  return classes;
}

static Routine build_routine(HaloPlan *plan, UT_array *const *classes, unsigned index) {
  UT_array copies;
  utarray_init(&copies, &copy_layout);
  Builder builder = {.plan = plan, .copies = &copies};
  for (int d = 0; d < plan->request.rank; index /= utarray_len(classes[d]), d++)
    builder.spans[d] = utarray_eltptr(classes[d], index % utarray_len(classes[d]));
  choose_spans(&builder, 0, 0);
  Routine routine = {utarray_front(&copies), (int)utarray_len(&copies), 0};
  for (int c = 0; c < routine.count; c++)
    routine.bytes += (long)routine.copies[c].rows * routine.copies[c].bytes;
  return routine;
}

static void rebuild(HaloPlan *plan, const HaloRequest *request, const PeGrid *grid) {
  for (int d = 0; d < plan->request.rank; d++)
    free(plan->routine_steps[d]);
  for (int r = 0; r < plan->routine_count; r++)
    free(plan->routines[r].copies);
  free(plan->routines);

  *plan = (HaloPlan){.request = *request, .grid = *grid, .routine_count = 1};
  UT_array *classes[ACC2MNCL_MAX_RANK];
  for (int d = 0; d < request->rank; d++)
    classes[d] = find_classes(plan, d);
  plan->routines = allocate(plan->routine_count * sizeof *plan->routines);
  for (int r = 0; r < plan->routine_count; r++)
    plan->routines[r] = build_routine(plan, classes, r);
  for (int d = 0; d < request->rank; d++)
    utarray_free(classes[d]);
}

const HaloPlan *plan_halos(const HaloRequest *request, const PeGrid *grid) {
  static HaloPlan plans[KEPT_PLANS];
  static int oldest;
  for (const HaloPlan *plan = plans; plan < plans + KEPT_PLANS; plan++)
    if (!memcmp(&plan->request, request, sizeof *request) && plan->grid.rank == grid->rank &&
        !memcmp(plan->grid.count, grid->count, grid->rank * sizeof *grid->count))
      return plan;
  oldest = (oldest + 1) % KEPT_PLANS;
  rebuild(&plans[oldest], request, grid);
  return &plans[oldest];
}

long halo_reach(const HaloPlan *plan) {
  return plan->reach;
}

static inline void copy_rows(Copy copy, char *target, const char *source, size_t bytes) {
  for (long row = 0; row < copy.rows; row++)
    memcpy(target + row * copy.pitch, source + row * copy.pitch, bytes);
}

long pull_halos(const HaloPlan *plan, const PeGrid *grid, const short *coordinates,
                char *const *arrays) {
  const Routine *routine = plan->routines;
  for (int d = 0; d < plan->request.rank; d++) {
    int direction = plan->request.dimensions[d].direction;
    if (direction >= 0)
      routine += plan->routine_steps[d][coordinates[direction] - grid->first[direction]];
  }
  for (int c = 0; c < routine->count; c++) {
    Copy copy = routine->copies[c];
    char *target = arrays[0] + copy.target;
    const char *source = arrays[copy.hop] + copy.source;
    /* A constant size turns memcpy into a move or two. */
    if (copy.bytes == 8)
      copy_rows(copy, target, source, 8);
    else if (copy.bytes == 4)
      copy_rows(copy, target, source, 4);
    else if (copy.bytes == 16)
      copy_rows(copy, target, source, 16);
    else if (copy.bytes == 32)
      copy_rows(copy, target, source, 32);
    else
      copy_rows(copy, target, source, copy.bytes);
  }
  return routine->bytes;
}

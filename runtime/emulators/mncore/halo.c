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

/* What a class of PEs takes from the PE that is `hop` places on. */
typedef struct {
  const Copy *copies;
  int count;
  long bytes;
} Delivery;

struct HaloPlan {
  HaloRequest request;
  int class_count;
  PeGrid grid;
  int *class_of;        /* by place */
  UT_array *copies;     /* for each class, in order of hop */
  UT_array hops;        /* all that occur, in order */
  Delivery *deliveries; /* for each class and hop */
};

typedef struct {
  const HaloPlan *plan;
  UT_array spans[ACC2MNCL_MAX_RANK]; /* of the class in hand */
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

/* The places between neighbours along the array's dimension. */
static long pe_step(const HaloPlan *plan, int d) {
  int inner = plan->request.dimensions[d].direction + 1;
  return grid_pes(plan->grid.rank - inner, plan->grid.count + inner);
}

static UT_array spans_at(const HaloPlan *plan, int d, long coordinate) {
  const HaloDimension *dimension = &plan->request.dimensions[d];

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
                 (owner - coordinate) * pe_step(plan, d), owner != coordinate || wrapped != cell};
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
  long bytes = request->element_bytes;
  add_row(builder, (Copy){hop, target * bytes, source * bytes, span->length * bytes, 1, 0});
}

static void choose_spans(Builder *builder, int d, long halo_dimensions) {
  if (builder->plan->request.faces_only && halo_dimensions > 1)
    return;
  if (d == builder->plan->request.rank) {
    if (halo_dimensions)
      add_rows(builder, 0, 0, 0, 0);
    return;
  }
  for (const Span *span = NULL; (span = utarray_next(&builder->spans[d], span));) {
    builder->chosen[d] = span;
    choose_spans(builder, d + 1, halo_dimensions + span->is_halo);
  }
}

static bool same_spans(const UT_array *first, const UT_array *second) {
  return second && utarray_len(first) == utarray_len(second) &&
         (!utarray_len(first) || !memcmp(first->d, second->d, utarray_len(first) * sizeof(Span)));
}

/* Splits each of the plan's classes by the spans along dimension d, which it returns. */
static UT_array *find_classes(HaloPlan *plan, int d) {
  UT_array *classes;
  utarray_new(classes, &class_layout);
  long parts = parts_along(plan, d), step = pe_step(plan, d);
  long pes = grid_pes(plan->grid.rank, plan->grid.count);
  for (long coordinate = 0; coordinate < parts; coordinate++) {
    UT_array spans = spans_at(plan, d, coordinate);
    if (same_spans(&spans, utarray_back(classes)))
      utarray_done(&spans);
    else
      utarray_push_back(classes, &spans);
    for (long run = coordinate * step; run < pes; run += parts * step)
      for (long place = run; place < run + step; place++)
        plan->class_of[place] += (int)(utarray_len(classes) - 1) * plan->class_count;
  }
  plan->class_count *= (int)utarray_len(classes);
  return classes;
}

/* A copy begins with its hop. */
static int by_hop(const void *first, const void *second) {
  return *(const int *)first - *(const int *)second;
}

static void list_copies(HaloPlan *plan, UT_array *const *classes, int rank, int class) {
  Builder builder = {.plan = plan, .copies = &plan->copies[class]};
  utarray_init(builder.copies, &copy_layout);
  for (unsigned d = 0, rest = class; (int)d < rank; rest /= utarray_len(classes[d++]))
    builder.spans[d] = ((const UT_array *)classes[d]->d)[rest % utarray_len(classes[d])];
  choose_spans(&builder, 0, 0);
  if (utarray_len(builder.copies))
    utarray_sort(builder.copies, by_hop);
  for (const Copy *copy = NULL; (copy = utarray_next(builder.copies, copy));)
    if (!utarray_len(&plan->hops) || !utarray_find(&plan->hops, &copy->hop, by_hop)) {
      utarray_push_back(&plan->hops, &copy->hop);
      utarray_sort(&plan->hops, by_hop);
    }
}

static void list_deliveries(HaloPlan *plan, int class) {
  for (const Copy *copy = NULL; (copy = utarray_next(&plan->copies[class], copy));) {
    size_t hop = utarray_eltidx(&plan->hops, utarray_find(&plan->hops, &copy->hop, by_hop));
    Delivery *delivery = &plan->deliveries[(size_t) class * utarray_len(&plan->hops) + hop];
    delivery->copies = copy - delivery->count++;
    delivery->bytes += (long)copy->rows * copy->bytes;
  }
}

static void rebuild(HaloPlan *plan, const HaloRequest *request, const PeGrid *grid) {
  for (int class = 0; class < plan->class_count; class ++)
    utarray_done(&plan->copies[class]);
  utarray_done(&plan->hops);
  free(plan->copies);
  free(plan->deliveries);
  free(plan->class_of);

  *plan = (HaloPlan){.request = *request, .grid = *grid, .class_count = 1};
  plan->class_of = allocate(grid_pes(grid->rank, grid->count) * sizeof *plan->class_of);
  utarray_init(&plan->hops, &ut_int_icd);
  UT_array *classes[ACC2MNCL_MAX_RANK];
  int rank = request->rank;
  for (int d = 0; d < rank; d++)
    classes[d] = find_classes(plan, d);
  plan->copies = allocate(plan->class_count * sizeof *plan->copies);
  for (int class = 0; class < plan->class_count; class ++)
    list_copies(plan, classes, rank, class);
  plan->deliveries = allocate(sizeof(Delivery) * plan->class_count * utarray_len(&plan->hops));
  for (int class = 0; class < plan->class_count; class ++)
    list_deliveries(plan, class);
  for (int d = 0; d < rank; d++)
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

static inline void copy_rows(Copy copy, char *target, const char *source, size_t bytes) {
  for (long row = 0; row < copy.rows; row++)
    memcpy(target + row * copy.pitch, source + row * copy.pitch, bytes);
}

static inline long deliver(const HaloPlan *plan, char *const *arrays, long reader, unsigned hop) {
  const Delivery *delivery =
      &plan->deliveries[plan->class_of[reader] * utarray_len(&plan->hops) + hop];
  for (int c = 0; c < delivery->count; c++) {
    Copy copy = delivery->copies[c];
    char *target = arrays[reader] + copy.target;
    const char *source = arrays[reader + copy.hop] + copy.source;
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
  return delivery->bytes;
}

long pull_foreign_halos(const HaloPlan *plan, char *const *arrays, long first, long end) {
  const int *hops = utarray_front(&plan->hops);
  long bytes = 0;
  for (unsigned h = 0; h < utarray_len(&plan->hops); h++) {
    long from = hops[h] < 0 ? first : greater(first, end - hops[h]);
    long to = hops[h] < 0 ? lesser(end, first - hops[h]) : end;
    for (long reader = from; reader < to; reader++)
      bytes += deliver(plan, arrays, reader, h);
  }
  return bytes;
}

long settle_halos(const HaloPlan *plan, char *const *arrays, long place, long end) {
  const int *hops = utarray_front(&plan->hops);
  long bytes = 0;
  for (unsigned h = 0; h < utarray_len(&plan->hops); h++)
    if (place + abs(hops[h]) < end)
      bytes += deliver(plan, arrays, hops[h] < 0 ? place - hops[h] : place, h);
  return bytes;
}

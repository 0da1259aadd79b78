/* A rim is moved by a launch like any other, so that it takes its place in a chain's tiles. */
#include "runtime/cpu/rim.h"

#include "runtime/layout/box.h"

#include <string.h>

enum { WIDEST_BLOCK = 32 };

typedef struct {
  char *to, *from;
  Rim rim;
} RimArguments;

bool find_cells(const Launch *launch, int index, Cells *cells) {
  const acc2mncl_operand *operand = &launch->call->operands[index];
  const Location *location = &launch->locations[index];
  if (operand->rank == 0 || operand->rank > ACC2MNCL_MAX_AXES)
    return false;
  long offset = location->origin - location->buffer->start, outer = (long)location->buffer->bytes;
  for (int d = 0; d < operand->rank; d++)
    offset += operand->dimensions[d].lower * operand->dimensions[d].stride;
  cells->rank = operand->rank;
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    long stride = dimension->stride;
    if (dimension->axis == ACC2MNCL_IRREGULAR || dimension->period || dimension->below ||
        dimension->above || stride <= 0 || offset < 0 || outer % stride != 0)
      return false;
    __typeof__(&cells->dimensions[0]) found = &cells->dimensions[d];
    found->stride = stride;
    found->extent = outer / stride;
    found->low = offset / stride;
    found->high = found->low + dimension->upper - dimension->lower;
    found->axis = dimension->axis;
    found->counter = dimension->lower - dimension->shift;
    if (found->high >= found->extent || found->high < found->low)
      return false;
    offset %= stride;
    outer = stride;
  }
  return offset == 0 && outer == operand->element_bytes;
}

static bool holds_cells(const Cells *outer, const Cells *inner) {
  if (outer->rank != inner->rank)
    return false;
  for (int d = 0; d < outer->rank; d++)
    if (outer->dimensions[d].stride != inner->dimensions[d].stride ||
        outer->dimensions[d].low > inner->dimensions[d].low ||
        outer->dimensions[d].high < inner->dimensions[d].high)
      return false;
  return true;
}

bool same_cells(const Cells *a, const Cells *b) {
  if (!holds_cells(a, b) || !holds_cells(b, a))
    return false;
  for (int d = 0; d < a->rank; d++)
    if (a->dimensions[d].axis != b->dimensions[d].axis)
      return false;
  return true;
}

static size_t bytes_of(const Cells *cells) {
  size_t bytes = cells->dimensions[cells->rank - 1].stride;
  for (int d = 0; d < cells->rank; d++)
    bytes *= cells->dimensions[d].high - cells->dimensions[d].low + 1;
  return bytes;
}

bool find_rim(const Cells *copied, const Cells *overwritten, size_t buffer_bytes, Rim *rim) {
  rim->is_copied = bytes_of(copied) == buffer_bytes;
  if (!rim->is_copied && bytes_of(overwritten) < buffer_bytes && !holds_cells(overwritten, copied))
    return false;
  rim->interior = rim->is_copied ? *overwritten : *copied;
  size_t rim_bytes = buffer_bytes - bytes_of(&rim->interior);
  rim->is_empty = rim_bytes == 0;
  return 4 * rim_bytes <= buffer_bytes;
}

static inline void move_block(char *to, char *from, size_t bytes, bool is_copied) {
  char first[WIDEST_BLOCK], second[WIDEST_BLOCK];
  memcpy(first, to, bytes);
  memcpy(second, from, bytes);
  memcpy(to, second, bytes);
  if (!is_copied)
    memcpy(from, first, bytes);
}

/* `count` runs of bytes, `stride` apart. */
typedef struct {
  long offset, bytes, count, stride;
} Runs;

/* Moves as much of the start of each run as blocks of this constant size can. */
__attribute__((always_inline)) static inline void move_blocks(char *to, char *from, Runs *runs,
                                                              long size, bool is_copied) {
  long bytes = runs->bytes / size * size;
  for (long run = 0, at = runs->offset; bytes && run < runs->count; run++, at += runs->stride)
    for (long done = 0; done < (size == WIDEST_BLOCK ? bytes : size); done += size)
      move_block(to + at + done, from + at + done, size, is_copied);
  runs->offset += bytes;
  runs->bytes -= bytes;
}

static void move_runs(char *to, char *from, Runs runs, bool is_copied) {
  if (runs.bytes <= 0 || runs.count <= 0)
    return;
  move_blocks(to, from, &runs, WIDEST_BLOCK, is_copied);
  move_blocks(to, from, &runs, 16, is_copied);
  move_blocks(to, from, &runs, 8, is_copied);
  move_blocks(to, from, &runs, 4, is_copied);
  move_blocks(to, from, &runs, 2, is_copied);
  move_blocks(to, from, &runs, 1, is_copied);
}

void exchange_contents(const Buffer *a, const Buffer *b) {
  enum { CHUNK_BYTES = 1 << 16 };
  long bytes = (long)a->bytes;
#pragma omp parallel for schedule(static)
  for (long done = 0; done < bytes; done += CHUNK_BYTES)
    move_runs(a->start, b->start, (Runs){done, lesser(bytes - done, CHUNK_BYTES), 1, 0}, false);
}

/* The indices of a box along one dimension: `first` to `end`, of which `inner_first` to
   `inner_end` are interior. */
typedef struct {
  long stride, first, inner_first, inner_end, end;
} Stretch;

static void move_cells(const RimArguments *arguments, const Stretch stretches[2], long offset,
                       long first_row, long end_row, long first, long end) {
  Runs runs = {offset + first_row * stretches[0].stride + first * stretches[1].stride,
               (end - first) * stretches[1].stride, end_row - first_row, stretches[0].stride};
  move_runs(arguments->to, arguments->from, runs, arguments->rim.is_copied);
}

static void move_rows(const RimArguments *arguments, const Stretch *stretch, int rank, long offset,
                      bool is_rim) {
  if (rank > 2) {
    for (long i = stretch->first; i < stretch->end; i++)
      move_rows(arguments, stretch + 1, rank - 1, offset + i * stretch->stride,
                is_rim || i < stretch->inner_first || i >= stretch->inner_end);
    return;
  }
  const Stretch *row = stretch + 1;
  long first = is_rim ? stretch->inner_end : stretch->inner_first, end = stretch->inner_end;
  move_cells(arguments, stretch, offset, stretch->first, first, row->first, row->end);
  move_cells(arguments, stretch, offset, first, end, row->first, row->inner_first);
  move_cells(arguments, stretch, offset, first, end, row->inner_end, row->end);
  move_cells(arguments, stretch, offset, end, stretch->end, row->first, row->end);
}

static long clamp(long value, long low, long high) {
  return value < low ? low : value > high ? high : value;
}

static long index_shift(const Cells *cells, int d) {
  return cells->dimensions[d].low - cells->dimensions[d].counter;
}

static void move_rim(const void *block, const acc2mncl_box *box, void *const *partials) {
  (void)partials;
  const RimArguments *arguments = block;
  const Cells *interior = &arguments->rim.interior;
  Stretch stretches[ACC2MNCL_MAX_AXES + 1] = {{.inner_end = 1, .end = 1}};
  for (int d = 0; d < interior->rank; d++) {
    long first = box->least[d] + index_shift(interior, d);
    long end = box->greatest[d] + index_shift(interior, d) + 1;
    stretches[d + 1] = (Stretch){interior->dimensions[d].stride, first,
                                 clamp(interior->dimensions[d].low, first, end),
                                 clamp(interior->dimensions[d].high + 1, first, end), end};
  }
  move_rows(arguments, stretches, interior->rank + 1, 0, false);
}

static const acc2mncl_kernel *rim_kernel(int rank) {
  static const acc2mncl_parameter parameters[] = {
      {"to", offsetof(RimArguments, to), sizeof(char *), ACC2MNCL_BYTES, true},
      {"from", offsetof(RimArguments, from), sizeof(char *), ACC2MNCL_BYTES, true}};
  static const acc2mncl_schedule schedule;
  static acc2mncl_kernel kernels[ACC2MNCL_MAX_AXES + 1];
  kernels[rank] = (acc2mncl_kernel){.name = "rim",
                                    .axis_count = rank,
                                    .parameter_count = 2,
                                    .parameters = parameters,
                                    .argument_bytes = sizeof(RimArguments),
                                    .run_box = move_rim,
                                    .schedule = &schedule};
  return &kernels[rank];
}

LaunchCopy *create_rim_launch(const Rim *rim, Buffer *to, Buffer *from) {
  const Cells *cells = &rim->interior;
  RimArguments arguments = {to->start, from->start, *rim};
  acc2mncl_call call = {.kernel = rim_kernel(cells->rank), .arguments = &arguments};
  acc2mncl_dimension dimensions[ACC2MNCL_MAX_AXES];
  for (int d = 0; d < cells->rank; d++) {
    long shift = index_shift(cells, d), last = cells->dimensions[d].extent - 1;
    dimensions[d] = (acc2mncl_dimension){
        .axis = d, .stride = cells->dimensions[d].stride, .upper = last, .shift = shift};
    call.box.least[d] = -shift;
    call.box.greatest[d] = last - shift;
  }
  acc2mncl_operand operands[2];
  Location locations[2];
  for (int o = 0; o < 2; o++) {
    Buffer *buffer = o == 0 ? to : from;
    operands[o] =
        (acc2mncl_operand){o, ACC2MNCL_READ | ACC2MNCL_WRITTEN,
                           cells->dimensions[cells->rank - 1].stride, cells->rank, dimensions};
    locations[o] = (Location){buffer, buffer->start, buffer->start, buffer->start + buffer->bytes};
  }
  call.operand_count = 2;
  call.operands = operands;
  return copy_launch(&(Launch){&call, locations, NULL});
}

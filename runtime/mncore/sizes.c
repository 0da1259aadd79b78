/* The sizes of a launch's blocks. Those that the MNCL leaves open depend on the arrays' shapes and
   as little as possible on the loops' bounds, so that a kernel is seldom compiled twice. */
#include "runtime/core/services.h"
#include "runtime/layout/local_memory.h"
#include "runtime/mncore/job.h"

#include <stdio.h>
#include <string.h>
#include <uthash.h>

enum { LEAST_ROUNDED_CELLS = 256, ADOPTED_BLOCK_FACTOR = 2 };

typedef struct {
  DivisionRequest request;
  Division division;
  UT_hash_handle hh;
} KnownDivision;

const char *lack_of_memory(const Machine *machine, double needed_bytes) {
  static char reason[128];
  snprintf(reason, sizeof reason, "it needs %.0f bytes in one PE, which has %ld", needed_bytes,
           machine->local_bytes);
  return reason;
}

static long rounded_up(long cells) {
  long rounded = LEAST_ROUNDED_CELLS;
  while (rounded < cells)
    rounded *= 2;
  return rounded;
}

static void align_to_arrays(Job *job, DivisionRequest *request) {
  const acc2mncl_box *loops = &job->launch->call->box;
  for (int g = 0; g < job->kernel->rank; g++) {
    const acc2mncl_mncore_direction *direction = &job->kernel->directions[g];
    const Operand *operand = direction->operand < 0 ? NULL : &job->operands[direction->operand];
    int d = direction->dimension;
    if (operand && operand->buffer) {
      const Box *bounds = &operand->view.frame.bounds;
      job->origin[g] =
          bounds->lower[d] - operand->view.offset[d] - operand->summary.dimensions[d].shift;
      request->extents[g] = greater(box_width(bounds, d), 1);
    } else {
      job->origin[g] = loops->least[direction->axis];
      request->extents[g] = rounded_up(loops->greatest[direction->axis] - job->origin[g] + 1);
    }
  }
}

static bool follows_every_direction(const Job *job, const Operand *operand) {
  int followed = 0;
  for (int d = 0; d < operand->summary.rank; d++)
    followed += operand->array->dimensions[d].direction >= 0;
  return operand->buffer && followed == job->kernel->rank;
}

static void apply_hint(const Job *job, const Operand *operand, const DivisionHint *hint,
                       DivisionRequest *request) {
  int layer = layer_of_clause(job->machine, hint->layer);
  double product = 1;
  for (int d = 0; layer >= 0 && d < hint->rank && d < operand->summary.rank; d++) {
    int direction = operand->array->dimensions[d].direction;
    product *= (double)greater(hint->parts[d], 1);
    if (product > job->machine->layers[layer].fan_out)
      fail_at(job->launch->call->kernel->file, job->launch->call->kernel->line,
              "the %s clause divides '%s' into more than %d parts", hint->layer,
              operand->buffer->name, job->machine->layers[layer].fan_out);
    if (direction >= 0)
      request->written[layer][direction] = greater(hint->parts[d], 0);
  }
}

static bool apply_hints(const Job *job, DivisionRequest *request) {
  for (const Operand *operand = job->operands; operand < job->operands + job->operand_count;
       operand++)
    if (follows_every_direction(job, operand) && operand->buffer->division_count) {
      for (int h = 0; h < operand->buffer->division_count; h++)
        apply_hint(job, operand, &operand->buffer->divisions[h], request);
      return true;
    }
  return false;
}

static Division remembered_division(const Machine *machine, const DivisionRequest *request) {
  static KnownDivision *known;
  KnownDivision *entry;
  HASH_FIND(hh, known, request, sizeof *request, entry);
  if (!entry) {
    entry = allocate(sizeof *entry);
    memcpy(&entry->request, request, sizeof *request);
    entry->division = divide(machine, request);
    HASH_ADD(hh, known, request, sizeof *request, entry);
  }
  return entry->division;
}

/* The division under which the window lies, if this launch could run on it as it is. */
static bool division_of(const Job *job, const Operand *operand, const Layout *layout,
                        Division *division) {
  if (!same_frame(&layout->frame, &operand->view.frame) || layout->grid.rank != division->rank)
    return false;
  for (int d = 0; d < operand->summary.rank; d++) {
    const Spread *spread = &layout->spreads[d];
    int g = operand->array->dimensions[d].direction;
    if (spread->direction != greater(g, -1))
      return false;
    if (g < 0)
      continue;
    long last = job->launch->call->box.greatest[job->kernel->directions[g].axis];
    if (spread->start != layout->frame.bounds.lower[d] ||
        spread->cells > ADOPTED_BLOCK_FACTOR * division->block[g] ||
        last >= job->origin[g] + spread->cells * layout->grid.size[g])
      return false;
    division->block[g] = spread->cells;
    division->used[g] = layout->grid.size[g];
  }
  memcpy(division->layer_parts, layout->grid.layer_parts, sizeof division->layer_parts);
  return true;
}

/* Arrays of nearly one shape, as on a staggered grid, all settle on the widest one's division. */
static Division adopted_division(const Job *job, const Division *own) {
  Division best = *own;
  double best_cells = 0;
  for (const Operand *operand = job->operands; operand < job->operands + job->operand_count;
       operand++) {
    if (!follows_every_direction(job, operand))
      continue;
    for (const Resident *resident = first_resident(operand->buffer); resident;
         resident = resident->sibling) {
      Division division = *own;
      if (!division_of(job, operand, &resident->window.layout, &division))
        continue;
      double cells =
          (double)grid_pes(own->rank, division.block) * (double)grid_pes(own->rank, division.used);
      if (cells > best_cells) {
        best = division;
        best_cells = cells;
      }
    }
  }
  return best;
}

static Division literal_division(const acc2mncl_mncore_kernel *kernel) {
  Division division = {.rank = kernel->rank};
  for (int g = 0; g < kernel->rank; g++) {
    division.block[g] = kernel->directions[g].block.value;
    division.used[g] = kernel->directions[g].used;
    for (int layer = 0; layer < ACC2MNCL_MNCORE_LAYERS; layer++)
      division.layer_parts[layer][g] = kernel->directions[g].layer_parts[layer];
  }
  return division;
}

/* The cells that every PE must hold of a dimension that follows no loop. */
static long whole_cells(const Operand *operand, int d, bool is_generous) {
  const acc2mncl_mncore_dimension *local = &operand->array->dimensions[d];
  const View *view = &operand->view;
  if (!operand->buffer)
    return 1;
  bool is_fixed = local->direction == ACC2MNCL_MNCORE_FIXED;
  long first = is_fixed ? local->first + view->offset[d] : view->needed.lower[d];
  long cells = greater(view->needed.upper[d] - first + 1, 1);
  long available =
      view->frame.bounds.upper[d] + 1 - (is_fixed ? first : view->frame.bounds.lower[d]);
  return is_generous ? greater(cells, lesser(rounded_up(cells), available)) : cells;
}

static LocalArray size_operand(Operand *operand, bool is_generous) {
  LocalArray array = {.fixed_bytes = (double)operand->summary.element_bytes};
  for (int d = 0; d < operand->summary.rank; d++) {
    const acc2mncl_mncore_dimension *local = &operand->array->dimensions[d];
    const acc2mncl_dimension *summary = &operand->summary.dimensions[d];
    Spread *spread = &operand->layout.spreads[d];
    spread->direction = greater(local->direction, -1);
    if (local->direction >= 0) {
      spread->below = local->below.macro ? greater(summary->below, 0) : local->below.value;
      spread->above = local->above.macro ? greater(summary->above, 0) : local->above.value;
      array.follows[local->direction] = true;
      array.halo[local->direction] = spread->below + spread->above;
    } else if (local->direction == ACC2MNCL_MNCORE_SWEPT) {
      array.is_swept = true;
      array.beyond_chunk = local->below.value + local->above.value;
    } else {
      spread->cells =
          local->cells.macro ? whole_cells(operand, d, is_generous) : local->cells.value;
      array.fixed_bytes *= (double)spread->cells;
    }
  }
  return array;
}

static long sweep_length(const Job *job, bool is_generous) {
  if (!job->kernel->chunk.macro)
    return job->kernel->chunk.value;
  long length = greater(job->measures.sweep_last - job->measures.sweep_first + 1, 1);
  long longest = length;
  for (const Operand *operand = job->operands; operand < job->operands + job->operand_count;
       operand++)
    for (int d = 0; d < operand->summary.rank && is_generous; d++)
      if (operand->array->dimensions[d].direction == ACC2MNCL_MNCORE_SWEPT)
        longest = greater(longest, whole_cells(operand, d, true));
  return longest;
}

static LocalDemand find_demand(Job *job, LocalArray *arrays, bool is_generous) {
  const acc2mncl_mncore_kernel *kernel = job->kernel;
  for (int o = 0; o < job->operand_count; o++)
    arrays[o] = size_operand(&job->operands[o], is_generous);
  for (int c = 0; c < kernel->carried_count; c++) {
    arrays[job->operand_count + c] = (LocalArray){.fixed_bytes = (double)kernel->carried_bytes[c]};
    memset(arrays[job->operand_count + c].follows, true, sizeof arrays->follows);
  }
  job->chunk = sweep_length(job, is_generous);
  return (LocalDemand){job->operand_count + kernel->carried_count, arrays,
                       job->measures.private_bytes, job->chunk};
}

static const char *choose_open_sizes(Job *job, DivisionRequest *request, LocalArray *arrays) {
  bool is_as_written = apply_hints(job, request);
  Division own = remembered_division(job->machine, request);
  job->division = is_as_written ? own : adopted_division(job, &own);
  LocalDemand demand;
  for (int is_generous = true; is_generous >= 0; is_generous--) {
    demand = find_demand(job, arrays, is_generous);
    if (local_bytes_needed(&demand, &job->division, job->chunk) <=
        (double)job->machine->local_bytes)
      return NULL;
  }
  job->division = own;
  if (!fit_local_memory(job->machine, &demand, request->extents, &job->division, &job->chunk))
    return lack_of_memory(job->machine, local_bytes_needed(&demand, &job->division, 1));
  return NULL;
}

static const char *check_whole_dimensions(const Operand *operand) {
  for (int d = 0; d < operand->summary.rank && operand->buffer; d++) {
    const acc2mncl_mncore_dimension *local = &operand->array->dimensions[d];
    if (local->direction >= 0 || local->direction == ACC2MNCL_MNCORE_SWEPT)
      continue;
    if (whole_cells(operand, d, false) > operand->layout.spreads[d].cells ||
        (local->direction == ACC2MNCL_MNCORE_FIXED &&
         operand->view.needed.lower[d] < local->first + operand->view.offset[d]))
      return "an array is larger than the size that its kernel was compiled for";
  }
  return NULL;
}

const char *choose_sizes(Job *job) {
  DivisionRequest request;
  memset(&request, 0, sizeof request);
  request.rank = job->kernel->rank;
  align_to_arrays(job, &request);
  LocalArray arrays[job->operand_count + job->kernel->carried_count + 1];
  const char *refusal = NULL;
  if (job->kernel->entry) {
    job->division = literal_division(job->kernel);
    find_demand(job, arrays, false);
  } else {
    refusal = choose_open_sizes(job, &request, arrays);
  }
  for (int o = 0; o < job->operand_count && !refusal; o++)
    refusal = check_whole_dimensions(&job->operands[o]);
  return refusal;
}

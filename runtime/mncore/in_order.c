/* Runs a kernel on one PE, which holds the bytes that the operands touch just as global memory
   does, so that they may overlap as they please. If those do not fit, the outermost loop runs a
   part at a time. */
#include "runtime/layout/local_memory.h"
#include "runtime/mncore/job.h"

#include <string.h>

/* A run of bytes that some operands touch. */
typedef struct Stretch {
  Buffer *buffer; /* NULL if it is empty or part of another */
  char *first, *end;
  long word_bytes;
  bool is_written;
  struct Stretch *whole; /* the one that it has joined */
  Layout layout;
  Resident *resident;
} Stretch;

static Stretch stretch_of(const Job *job, int index) {
  const Operand *operand = &job->operands[index];
  const Location *location = &job->launch->locations[index];
  Box cells = operand->view.needed;
  for (int d = 0; d < operand->summary.rank; d++) {
    const acc2mncl_dimension *dimension = &operand->summary.dimensions[d];
    long shift = dimension->shift + operand->view.offset[d];
    if (dimension->axis == 0 && !dimension->period)
      narrow_box(&cells, d, job->tile.first[0] + shift - dimension->below,
                 job->tile.last[0] + shift + dimension->above);
  }
  if (!operand->buffer || is_empty_box(&cells))
    return (Stretch){0};
  Stretch stretch = {operand->buffer, .word_bytes = word_bytes_of(operand->summary.element_bytes),
                     .is_written = operand->summary.flags & ACC2MNCL_WRITTEN};
  find_bytes(&operand->view.frame, &cells, &stretch.first, &stretch.end);
  stretch.first = stretch.first > location->first ? stretch.first : location->first;
  stretch.end = stretch.end < location->end ? stretch.end : location->end;
  return stretch.first < stretch.end ? stretch : (Stretch){0};
}

static bool join(Stretch *whole, Stretch *part) {
  if (!part->buffer || whole->buffer != part->buffer || whole->first >= part->end ||
      part->first >= whole->end)
    return false;
  whole->first = part->first < whole->first ? part->first : whole->first;
  whole->end = part->end > whole->end ? part->end : whole->end;
  whole->word_bytes = lesser(whole->word_bytes, part->word_bytes);
  whole->is_written |= part->is_written;
  *part = (Stretch){.whole = whole};
  return true;
}

/* Returns its bytes in the PE. */
static long lay_out(Stretch *stretch) {
  const Buffer *buffer = stretch->buffer;
  long word = stretch->word_bytes, start = (stretch->first - buffer->start) / word;
  long cells = ceiling_divide(stretch->end - stretch->first, word);
  char *base = stretch->first - start * word;
  Box bounds = {1, {0}, {ceiling_divide(buffer->start + buffer->bytes - base, word) - 1}};
  stretch->layout = (Layout){.frame = {base, word, {word}, bounds, .is_nested = true},
                             .spreads = {{.direction = -1, .start = start, .cells = cells}}};
  return aligned_bytes(cells * word);
}

/* For the part of the outermost loop that the job's tile names. Returns the bytes in the PE. */
static long find_stretches(const Job *job, Stretch *stretches) {
  for (int o = 0; o < job->operand_count; o++) {
    stretches[o] = stretch_of(job, o);
    for (int earlier = 0; earlier < o; earlier++)
      if (join(&stretches[o], &stretches[earlier]))
        earlier = -1; /* it has grown, and may now meet one that it missed */
  }
  long bytes = job->measures.private_bytes;
  for (int o = 0; o < job->operand_count; o++)
    bytes += stretches[o].buffer ? lay_out(&stretches[o]) : 0;
  return bytes;
}

static void bring_stretches(const Job *job, Stretch *stretches) {
  for (Stretch *stretch = stretches; stretch < stretches + job->operand_count; stretch++)
    if (stretch->buffer)
      pin_existing(stretch->buffer, &stretch->layout, job->kernel->file);
  for (Stretch *stretch = stretches; stretch < stretches + job->operand_count; stretch++) {
    if (!stretch->buffer)
      continue;
    stretch->resident = pin(stretch->buffer, &stretch->layout, job->kernel->file);
    fetch_cells(stretch->resident, &stretch->resident->owned);
    if (stretch->is_written)
      prepare_write(stretch->resident, &stretch->resident->owned, false);
  }
  make_room(job->measures.private_bytes);
}

static double iteration_count(const Job *job) {
  const acc2mncl_call *call = job->launch->call;
  double count = (double)(job->tile.last[0] - job->tile.first[0] + 1);
  for (int a = 1; a < call->kernel->axis_count; a++)
    count *= (double)(call->box.greatest[a] - call->box.least[a] + 1);
  return count;
}

static void run_part(const Job *job, Stretch *stretches) {
  bring_stretches(job, stretches);
  BoardArgument blocks[job->operand_count + 1];
  for (int o = 0; o < job->operand_count; o++) {
    const Stretch *stretch = &stretches[o];
    while (stretch->whole)
      stretch = stretch->whole;
    blocks[o] = (BoardArgument){.block = stretch->buffer ? stretch->resident->window.block : NULL,
                                .offset = job->launch->locations[o].origin - stretch->first};
  }
  launch_tile(job, job->kernel->in_order, &(PeGrid){0}, blocks, job->operand_count,
              job->measures.cycles * iteration_count(job));
  for (Stretch *stretch = stretches; stretch < stretches + job->operand_count; stretch++)
    if (stretch->is_written) {
      note_write(stretch->resident, &stretch->resident->owned);
      publish_write(stretch->resident, &stretch->resident->owned);
    }
  unpin_all();
}

/* Goes through the loop in parts of this length. Returns the bytes of the first that does not fit,
   or 0. */
static long visit_parts(Job *job, long least, long greatest, long length, bool runs) {
  Stretch stretches[job->operand_count + 1];
  memset(stretches, 0, sizeof stretches);
  for (job->tile.first[0] = least; job->tile.first[0] <= greatest; job->tile.first[0] += length) {
    job->tile.last[0] = lesser(job->tile.first[0] + length - 1, greatest);
    long bytes = find_stretches(job, stretches);
    if (bytes > job->machine->local_bytes)
      return bytes;
    if (runs)
      run_part(job, stretches);
  }
  return 0;
}

const char *run_in_order(Job *job) {
  const acc2mncl_call *call = job->launch->call;
  long least = call->kernel->axis_count ? call->box.least[0] : 0;
  long greatest = call->kernel->axis_count ? call->box.greatest[0] : 0;
  long length = greatest - least + 1;
  for (long excess; (excess = visit_parts(job, least, greatest, length, false));
       length = ceiling_divide(length, 2))
    if (length == 1 || !job->kernel->runs_in_parts)
      return lack_of_memory(job->machine, (double)excess);
  visit_parts(job, least, greatest, length, true);
  return NULL;
}

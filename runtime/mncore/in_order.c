/* Runs a kernel on one PE, which holds each buffer's bytes from the first that the launch touches
   to the last. Operands may then overlap as they please. */
#include "runtime/layout/local_memory.h"
#include "runtime/mncore/job.h"

#include <string.h>

enum { WIDEST_WORD = 8 };

/* What the operands on one buffer touch. */
typedef struct {
  Buffer *buffer;
  char *first, *end;
  long word_bytes;
  bool is_written;
  Layout layout;
  Box cells;
  Resident *resident;
} Stretch;

static Stretch *stretch_of(Stretch *stretches, const Buffer *buffer) {
  while (stretches->buffer && stretches->buffer != buffer)
    stretches++;
  return stretches;
}

static void gather_stretches(const Job *job, Stretch *stretches) {
  for (int o = 0; o < job->operand_count; o++) {
    const Location *location = &job->launch->locations[o];
    const acc2mncl_operand *summary = &job->operands[o].summary;
    if (!location->buffer)
      continue;
    Stretch *stretch = stretch_of(stretches, location->buffer);
    if (!stretch->buffer)
      *stretch = (Stretch){.buffer = location->buffer,
                           .first = location->first,
                           .end = location->end,
                           .word_bytes = WIDEST_WORD};
    stretch->first = location->first < stretch->first ? location->first : stretch->first;
    stretch->end = location->end > stretch->end ? location->end : stretch->end;
    stretch->word_bytes =
        lesser(stretch->word_bytes, summary->element_bytes & -summary->element_bytes);
    stretch->is_written |= summary->flags & ACC2MNCL_WRITTEN;
  }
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
  stretch->cells = owned_cells(&stretch->layout);
  return ceiling_divide(cells * word, LOCAL_ALIGNMENT) * LOCAL_ALIGNMENT;
}

static void bring_stretches(const Job *job, Stretch *stretches) {
  for (Stretch *stretch = stretches; stretch->buffer; stretch++)
    pin_existing(stretch->buffer, &stretch->layout, job->kernel->file);
  for (Stretch *stretch = stretches; stretch->buffer; stretch++) {
    stretch->resident = pin(stretch->buffer, &stretch->layout, job->kernel->file);
    fetch_cells(stretch->resident, &stretch->cells);
    if (stretch->is_written)
      prepare_write(stretch->resident, &stretch->cells, false);
  }
  make_room(job->kernel->private_bytes);
}

static double iteration_count(const acc2mncl_call *call) {
  double count = 1;
  for (int a = 0; a < call->kernel->axis_count; a++)
    count *= (double)(call->box.greatest[a] - call->box.least[a] + 1);
  return count;
}

const char *run_in_order(Job *job) {
  Stretch stretches[job->operand_count + 1];
  memset(stretches, 0, sizeof stretches);
  gather_stretches(job, stretches);
  long bytes = job->kernel->private_bytes;
  for (Stretch *stretch = stretches; stretch->buffer; stretch++)
    bytes += lay_out(stretch);
  if (bytes > job->machine->local_bytes)
    return lack_of_memory(job->machine, (double)bytes);
  bring_stretches(job, stretches);

  BoardArgument blocks[job->operand_count + 1];
  for (int o = 0; o < job->operand_count; o++) {
    const Location *location = &job->launch->locations[o];
    const Stretch *stretch = stretch_of(stretches, location->buffer);
    blocks[o] = location->buffer ? (BoardArgument){.block = stretch->resident->window.block,
                                                   .offset = location->origin - stretch->first}
                                 : (BoardArgument){0};
  }
  launch_tile(job, job->kernel->in_order, &(PeGrid){0}, blocks, job->operand_count,
              job->measures.cycles * iteration_count(job->launch->call));
  for (Stretch *stretch = stretches; stretch->buffer; stretch++)
    if (stretch->is_written) {
      note_write(stretch->resident, &stretch->cells);
      publish_write(stretch->resident, &stretch->cells);
    }
  unpin_all();
  return NULL;
}

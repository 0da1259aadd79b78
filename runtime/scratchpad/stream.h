/* Streaming: tiles pass through the arenas. One job's tiles are double-buffered. A chain of jobs
   runs on each tile in turn, so that its arrays cross the window once for the whole chain. */
#ifndef RUNTIME_SCRATCHPAD_STREAM_H
#define RUNTIME_SCRATCHPAD_STREAM_H

#include "runtime/scratchpad/spans.h"
#include "runtime/scratchpad/trace.h"

typedef struct {
  long offset, bytes; /* of the first copy */
  int copies;
  bool is_ever_loaded;
} TileSlot;

typedef struct {
  const char *refusal; /* why the jobs cannot run so, or NULL */
  double cycles;       /* modelled */
  bool gave_up_tiles;  /* for an array of which even one iteration's cells are too many */
  TileTrace trace;
  ByteSpans spans;
  TileSlot *slots; /* one for each array */
  Box space;
  long parts[ACC2MNCL_MAX_RANK];
  int units;
  bool is_overlapped; /* copies go on while kernels run */
  long partials;
} StreamPlan;

/* Only the last job may have results or private arrays. A plan lasts until another is made for any
 * of its jobs. */
StreamPlan plan_stream(Job *const *jobs, int job_count, Stretch room);
void run_stream(StreamPlan *plan);
void free_stream(StreamPlan *plan);

/* Whether no cut of the plan's space changes which cells of the array a tile reads. */
bool is_same_for_all_tiles(const StreamPlan *plan, const long *parts, int array);

#endif

/* Runs a chain's tiles: all slabs, then all seams. */
#include "runtime/cpu/chain.h"

#include "runtime/cpu/threads.h"

#include <limits.h>

static const long far = LONG_MAX / 4;

/* Positions along one direction, as they are at the first launch. The part grows or shrinks from
   there. */
typedef struct {
  enum {
    PART_ALL,
    PART_SLAB, /* what lies both in a shrinking `first` to `end` and in a leaning `from` to `to` */
    PART_SEAM, /* the growing gap at `first` */
    PART_ENDS, /* all that the shrinking `first` to `end` leaves out */
  } kind;
  long first, end, from, to;
} Part;

/* Returns the number of pieces. */
static int pieces_of(const Part *part, Skew skew, Bounds pieces[2]) {
  long low = part->first + skew.forward, high = part->end - skew.back - 1;
  switch (part->kind) {
  case PART_SLAB:
    pieces[0].low = part->from - skew.back > low ? part->from - skew.back : low;
    pieces[0].high = part->to < part->end ? part->to - skew.back - 1 : high;
    return 1;
  case PART_SEAM:
    pieces[0] = (Bounds){part->first - skew.back, low - 1};
    return 1;
  case PART_ENDS:
    pieces[0] = (Bounds){-far, low - 1};
    pieces[1] = (Bounds){high + 1, far};
    return 2;
  default:
    pieces[0] = (Bounds){-far, far};
    return 1;
  }
}

/* Returns false if no iteration has one of these positions. */
static bool narrow_box(acc2mncl_box *box, const Course *course, Bounds piece) {
  if (piece.low > piece.high || piece.low > course->positions.high ||
      piece.high < course->positions.low)
    return false;
  if (piece.low > course->positions.low)
    box->least[course->axis] = piece.low * course->scale;
  if (piece.high < course->positions.high)
    box->greatest[course->axis] = (piece.high + 1) * course->scale - 1;
  return true;
}

static void run_tile(const Chain *chain, const Part *rows, const Part *columns,
                     void *const *partials) {
  for (const Link *link = chain->links; link < chain->links + chain->length; link++) {
    const acc2mncl_call *call = link->placed.launch->call;
    Bounds row_pieces[2], column_pieces[2];
    int row_count = pieces_of(rows, link->skews[0], row_pieces);
    int column_count = pieces_of(columns, link->skews[1], column_pieces);
    for (int r = 0; r < row_count; r++)
      for (int c = 0; c < column_count; c++) {
        acc2mncl_box box = call->box;
        if (narrow_box(&box, &link->placed.courses[0], row_pieces[r]) &&
            narrow_box(&box, &link->placed.courses[1], column_pieces[c]))
          link->run_box(call->arguments, &box, partials);
      }
  }
}

static void run_strip(const Chain *chain, Part rows, const Part *columns, void *const *partials) {
  if (rows.kind != PART_SLAB) {
    run_tile(chain, &rows, columns, partials);
    return;
  }
  for (rows.from = rows.first; rows.from < rows.end; rows.from = rows.to) {
    rows.to = rows.from + chain->wave_height;
    run_tile(chain, &rows, columns, partials);
  }
}

static Part inside_margins(const Chain *chain, int direction) {
  Bounds bounds = chain->grid.bounds[direction];
  long margin = chain->margins[direction];
  return (Part){.kind = PART_SLAB, .first = bounds.low + margin, .end = bounds.high + 1 - margin};
}

static void run_strips(const Chain *chain, Part rows, void *const *partials) {
  if (!chain->strip_width) {
    run_strip(chain, rows, &(Part){.kind = PART_ALL}, partials);
    return;
  }
  Part inside = inside_margins(chain, 1), columns = inside;
  bool has_seam = chain->margins[1] > 0;
  if (!has_seam)
    columns = (Part){.kind = PART_SLAB, .first = -far, .end = far};
  for (long from = inside.first; from < inside.end; from += chain->strip_width) {
    columns.from = from == inside.first ? -far : from;
    columns.to = from + chain->strip_width < inside.end ? from + chain->strip_width : far;
    run_strip(chain, rows, &columns, partials);
  }
  inside.kind = PART_ENDS;
  if (has_seam)
    run_strip(chain, rows, &inside, partials);
}

static long slab_start(const Chain *chain, int slab) {
  Part inside = inside_margins(chain, 0);
  return inside.first + (inside.end - inside.first) * slab / chain->slabs;
}

static Part slab_part(const Chain *chain, int slab) {
  return (Part){
      .kind = PART_SLAB, .first = slab_start(chain, slab), .end = slab_start(chain, slab + 1)};
}

/* The seam below the slab. */
static Part seam_part(const Chain *chain, int slab) {
  return (Part){.kind = slab == 0 ? PART_ENDS : PART_SEAM,
                .first = slab_start(chain, slab),
                .end = slab_start(chain, chain->slabs)};
}

void run_chain(const Chain *chain) {
  const Launch *last = chain->links[chain->length - 1].placed.launch;
  int results = last->call->result_count;
  void **lists = create_partials(last->call, chain->slabs);
#pragma omp parallel
  {
    current_place = PLACE_DEVICE;
#pragma omp for schedule(static)
    for (int slab = 0; slab < chain->slabs; slab++)
      run_strips(chain, slab_part(chain, slab), lists ? lists + slab * results : NULL);
#pragma omp for schedule(static) nowait
    for (int slab = 0; slab < chain->slabs; slab++)
      run_strips(chain, seam_part(chain, slab), lists ? lists + slab * results : NULL);
    current_place = PLACE_HOST_CODE;
  }
  merge_partials(last->call, last->partials, lists, chain->slabs);
}

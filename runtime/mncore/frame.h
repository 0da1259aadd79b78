/* A frame gives a buffer's cells coordinates. It follows from an operand's strides and the buffer
   alone, so kernels with other loop bounds, other names or pointers into the middle of the array
   arrive at the same one. */
#ifndef RUNTIME_MNCORE_FRAME_H
#define RUNTIME_MNCORE_FRAME_H

#include "runtime/core/target.h"
#include "runtime/layout/box.h"

/* A cell lies at base + sum(stride * coordinate), which at the edges may be outside the buffer.
   The struct has no padding, so frames can be compared as bytes. */
typedef struct {
  char *base;
  long element_bytes;
  long stride[ACC2MNCL_MAX_RANK];
  Box bounds;
  long is_nested; /* each stride clears the finer dimensions; else cells may coincide */
} Frame;

/* An operand of one launch. */
typedef struct {
  Frame frame;
  long offset[ACC2MNCL_MAX_RANK]; /* coordinate = subscript + offset */
  Box needed;                     /* every cell that it may touch */
} View;

/* The operand has at least one dimension, and the location a buffer. */
View view_of(const acc2mncl_operand *operand, const acc2mncl_box *loops, const Location *location);

bool same_frame(const Frame *first, const Frame *second);
bool box_cells_are_distinct(const Frame *frame, const Box *box);
void find_bytes(const Frame *frame, const Box *box, char **first, char **end);
/* These two give every cell of `to` that shares a byte with the others, and perhaps more. */
Box box_of_bytes(const Frame *to, const char *first, const char *end);
Box translate_box(const Frame *from, const Box *box, const Frame *to);

#endif

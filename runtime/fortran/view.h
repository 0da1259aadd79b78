/* A Fortran variable as the runtime sees it, with dimensions in Fortran's order. */
#ifndef RUNTIME_FORTRAN_VIEW_H
#define RUNTIME_FORTRAN_VIEW_H

#include "acc2mncl.h"

#include <ISO_Fortran_binding.h>
#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

typedef struct {
  char *base;         /* of the first element; null if the variable has no storage */
  long element_bytes; /* 0 for records that do not lie side by side, whose strides are unknown */
  long rank;
  long extents[CFI_MAX_RANK]; /* -1 for an assumed size */
  long strides[CFI_MAX_RANK]; /* in bytes */
} View;

/* The descriptor may be null. */
EXPORTED View acc2mncl_fortran_numbers(const CFI_cdesc_t *variable);
long element_count(const View *view);
/* Whether C can index it as an array of rows, which may be longer than its own. */
bool has_rows(const View *view);
bool is_contiguous(const View *view);
/* All of it, slowest dimension first. */
void whole_sections(const View *view, acc2mncl_section *sections);

#endif

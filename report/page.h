/* What the report's files share. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "backends/backend.h"

#include <jansson.h>

typedef struct {
  Arena *arena;
  const Unit *unit;
  Kernels kernels;
  FILE *stream;
} Page;

PRINTF_LIKE(2) void markup(Page *page, const char *pattern, ...);
/* Text with HTML's special characters escaped. */
const char *html(Page *page, const char *text);
/* With a comma after the thousands. */
const char *grouped(Page *page, long number);

/* drawing.c: each array of the kernel, layer by layer. */
void draw_layout(Page *page, const KernelLayout *layout);
/* figures.c */
void print_run(Page *page, const json_t *run);
/* listing.c: the source beside the emitted files. */
void print_listings(Page *page, const Output *output);

#endif

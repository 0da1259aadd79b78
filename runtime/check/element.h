/* Names elements as the source does: `a[3][4]`, or `a(5,4)`. */
#ifndef RUNTIME_CHECK_ELEMENT_H
#define RUNTIME_CHECK_ELEMENT_H

#include "acc2mncl_check.h"

#include <stdarg.h>
#include <stdbool.h>

typedef struct {
  char text[256];
} Text;

/* One access, whose strides serve to name the rest of its array too. */
typedef struct {
  const acc2mncl_site *site;
  const char *address;
  long subscripts[ACC2MNCL_MAX_RANK], strides[ACC2MNCL_MAX_RANK], lower[ACC2MNCL_MAX_RANK];
} Element;

__attribute__((format(printf, 2, 3))) void append_text(Text *text, const char *pattern, ...);
/* `subscripts` are the last arguments of acc2mncl_check_access. */
Element read_element(const acc2mncl_site *site, const void *address, va_list subscripts);
Text element_text(const Element *element);
/* The element of the same array that holds `address`. */
Text neighbour_text(const Element *known, const char *address);
/* Whether a subscript runs off its row, into another. Sweeping the whole array from its first row,
   as `a[0][k]` does, is a common idiom and does not count. */
bool leaves_its_row(const Element *element);

#endif

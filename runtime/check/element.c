#include "runtime/check/element.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void append_text(Text *text, const char *pattern, ...) {
  size_t length = strlen(text->text);
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(text->text + length, sizeof text->text - length, pattern, arguments);
  va_end(arguments);
}

Element read_element(const acc2mncl_site *site, const void *address, va_list subscripts) {
  Element element = {.site = site, .address = address};
  for (int d = 0; d < site->rank; d++) {
    element.subscripts[d] = va_arg(subscripts, long);
    element.strides[d] = va_arg(subscripts, long);
    element.lower[d] = va_arg(subscripts, long);
  }
  return element;
}

Text element_text(const Element *element) {
  Text text = {""};
  int d = 0;
  for (const char *letter = element->site->element; *letter; letter++)
    if (*letter == '\t') {
      append_text(&text, "%ld", element->subscripts[d] + element->lower[d]);
      d++;
    } else {
      append_text(&text, "%c", *letter);
    }
  return text;
}

static int widest_remaining(const Element *element, const bool *is_done) {
  int widest = -1;
  for (int d = 0; d < element->site->rank; d++)
    if (!is_done[d] && element->strides[d] > 0 &&
        (widest < 0 || element->strides[d] > element->strides[widest]))
      widest = d;
  return widest;
}

Text neighbour_text(const Element *known, const char *address) {
  Element element = *known;
  long offset = address - known->address;
  for (int d = 0; d < known->site->rank; d++)
    offset += known->subscripts[d] * known->strides[d];
  bool is_done[ACC2MNCL_MAX_RANK] = {false};
  for (int d; (d = widest_remaining(known, is_done)) >= 0; is_done[d] = true) {
    ldiv_t parts = ldiv(offset, known->strides[d]);
    element.subscripts[d] = parts.quot - (parts.rem < 0);
    offset -= element.subscripts[d] * known->strides[d];
  }
  return element_text(&element);
}

bool leaves_its_row(const Element *element) {
  bool is_done[ACC2MNCL_MAX_RANK] = {false}, is_in_first_row = true;
  long row_bytes = 0;
  for (int d; (d = widest_remaining(element, is_done)) >= 0; is_done[d] = true) {
    long offset = element->subscripts[d] * element->strides[d];
    if (row_bytes > element->strides[d] && !is_in_first_row && (offset < 0 || offset >= row_bytes))
      return true;
    is_in_first_row &= offset == 0;
    row_bytes = element->strides[d];
  }
  return false;
}

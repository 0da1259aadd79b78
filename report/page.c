#include "report/page.h"

#include <stdlib.h>
#include <string.h>

void markup(Page *page, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  vfprintf(page->stream, pattern, arguments);
  va_end(arguments);
}

const char *html(Page *page, const char *text) {
  char *result = arena_allocate(page->arena, strlen(text) * strlen("&#00;") + 1), *end = result;
  for (; *text; text++)
    if (strchr("<>&\"", *text))
      end += sprintf(end, "&#%d;", *text);
    else
      *end++ = *text;
  return result;
}

const char *grouped(Page *page, long number) {
  if (number > -1000 && number < 1000)
    return format(page->arena, "%ld", number);
  return format(page->arena, "%s,%03d", grouped(page, number / 1000), abs((int)(number % 1000)));
}

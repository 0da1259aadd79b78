#include "frontend/unit_tag.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

const char *unit_tag(const Unit *unit, const char *text) {
  char *tag = format(unit->arena, "%s_%08x", unit->stem, XXH32(text, strlen(text), 0));
  for (char *letter = tag; *letter; letter++)
    if (!isalnum((unsigned char)*letter))
      *letter = '_';
  return tag;
}

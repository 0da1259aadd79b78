/* The passes between a front end and a back end. passes.c lists them in order. */
#ifndef PASSES_PASSES_H
#define PASSES_PASSES_H

#include "ir/unit.h"

Strings pass_names(Arena *arena);
/* Runs those after `unit->last_pass`, up to and including `last` (NULL for all), and verifies the
   IR after each. False if one reported an error. */
bool run_passes(Unit *unit, const char *last);

#endif

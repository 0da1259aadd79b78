/* The Makefile that builds a translated program. */
#ifndef DRIVER_MAKEFILE_H
#define DRIVER_MAKEFILE_H

#include "backends/backend.h"
#include "driver/options.h"

/* The Makefile runs in another folder, from where it must find what the flags name. */
void make_flags_absolute(Options *options);
/* Adds it to the unit's files. */
bool add_makefile(const Options *options, const Unit *unit, Output *output);
const char *joined_object_name(const Unit *unit);
bool is_our_makefile(const char *text);

#endif

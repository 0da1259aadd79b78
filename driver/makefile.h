/* The Makefile that builds a translated program. */
#ifndef DRIVER_MAKEFILE_H
#define DRIVER_MAKEFILE_H

#include "backends/backend.h"
#include "driver/options.h"

/* Adds it to the unit's files. Paths in the options' flags must not depend on the folder. */
bool add_makefile(const Options *options, const Unit *unit, Output *output);
bool is_our_makefile(const char *text);

#endif

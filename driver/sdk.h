/* The wrappers' `--sdk`. The vendor's command lines are written once, as the back end's Makefile
   rules, so these steps run make. */
#ifndef DRIVER_SDK_H
#define DRIVER_SDK_H

#include "backends/backend.h"
#include "driver/options.h"

/* Adds one object to the list. With `-c` it also goes to `target`. */
bool compile_with_sdk(const Options *options, const Unit *unit, Output *output, const char *target,
                      Strings *objects);
/* `words` are the objects, libraries and link flags, in order. */
bool link_with_sdk(const Options *options, Language language, Strings words);

#endif

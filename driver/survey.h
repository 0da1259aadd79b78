/* Whether a source file needs translating. */
#ifndef DRIVER_SURVEY_H
#define DRIVER_SURVEY_H

#include "driver/options.h"

/* False only if the file certainly has no directive, or the compiler will refuse it anyway. */
bool may_have_directives(const Options *options, const Flag *input, Language language);
/* The host compiler would ignore them in silence. */
bool is_cxx_with_directives(Arena *arena, const Flag *input);

#endif

/* Hand-written MNCL among a wrapper's inputs. */
#ifndef DRIVER_MNCL_INPUT_H
#define DRIVER_MNCL_INPUT_H

#include "driver/options.h"

bool is_mncl_input(const Flag *input);
/* What makes the C compiler build the input that follows for the emulator. */
Strings mncl_input_flags(Arena *arena);

#endif

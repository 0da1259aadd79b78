/* What `--check` adds to the host compiler's command lines. */
#ifndef DRIVER_CHECK_FLAGS_H
#define DRIVER_CHECK_FLAGS_H

#include "driver/options.h"

/* For compiling the user's own code. None without that option. */
Strings check_flags(const Options *options);
void add_check_link_flags(Options *options);

#endif

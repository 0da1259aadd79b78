/* What `--check` adds to every compilation of the user's own code. */
#ifndef DRIVER_CHECK_FLAGS_H
#define DRIVER_CHECK_FLAGS_H

#include "driver/options.h"

/* None without that option. */
Strings check_flags(const Options *options);

#endif

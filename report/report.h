/* `--report`: one self-contained page about a translated unit. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "backends/backend.h"

/* `statistics` is the path of a run's ACC2MNCL_STATS file, or NULL. Returns NULL after an error. */
const char *report_page(const Unit *unit, const Output *output, const char *statistics);

#endif

/* The eSDK's program loader. For the emulator, an executable is the device source built as a
   shared object for the host. */
#ifndef ACC2MNCL_E_LOADER_H
#define ACC2MNCL_E_LOADER_H

#include "e-hal.h"

#pragma GCC visibility push(default)

int e_load(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col, e_bool_t start);
int e_load_group(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col,
                 unsigned rows, unsigned cols, e_bool_t start);

#pragma GCC visibility pop
#endif

/* The three programs. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "driver/options.h"

typedef enum { PROGRAM_TRANSLATOR, PROGRAM_CC, PROGRAM_FC } Program;

int driver_main(Program program, int count, char **arguments);

bool run_translator(Options *options);
/* Stands in for the compiler of that language. */
bool run_wrapper(Options *options, Language language);

#endif

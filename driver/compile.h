/* The wrappers' steps for one source file. */
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "backends/backend.h"
#include "driver/options.h"
#include "ir/process.h"

Command compiler_command(const Options *options, Language language);
/* The compiler with the user's flags and this input. */
Command source_command(const Options *options, const Flag *input);

/* Compiles the file as it is. `target` is what a dependency file names. */
bool compile_plain(const Options *options, const Flag *input, const char *object,
                   const char *target);
bool write_dependencies(const Options *options, const Flag *input, const char *target);
/* Writes a unit's files to a new scratch folder, or returns NULL. */
const char *write_to_scratch(Arena *arena, const Output *output);
/* Compiles a unit's files in a scratch folder, and adds the objects' paths to the list. */
bool compile_translated(const Options *options, const Unit *unit, const Output *output,
                        Strings *objects);
bool join_objects(Arena *arena, Strings objects, const char *joined);

#endif

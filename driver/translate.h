/* From one source file to the files of its target: the steps that all three programs share. */
#ifndef DRIVER_TRANSLATE_H
#define DRIVER_TRANSLATE_H

#include "backends/backend.h"
#include "driver/options.h"

/* An emulator loads a device's program as a library. */
#define DEVICE_PROGRAM_FLAGS "-O2 -shared -fPIC -nostartfiles -Wl,-Bsymbolic"
#define CHECKER "bin/mncl2-check"

/* What every compilation of the user's text gets: `_OPENACC`, and the folder of `openacc.h`. */
Strings openacc_flags(Arena *arena, Language language, const char *folder);
/* The user's flags for the source, then `openacc_flags`. */
Strings source_flags(const Options *options, Language language);
/* The FLAG_SOURCE flags that suit a translated host file. */
Strings host_file_flags(const Options *options, Language language);
/* The optimisation flags, with -O2 unless they name a level. */
Strings generated_code_flags(const Options *options);
/* Makes the source's neighbours visible from a translated file in another folder. */
Strings source_folder_flags(const Unit *unit);

/* A device program in MNCL, which the emulator takes only once `mncl2-check` has passed it. */
bool needs_checker(const OutputFile *file);
/* The checker's arguments after its header folder. `prefix` goes before each file's name. */
Strings checker_arguments(Arena *arena, const OutputFile *file, const char *prefix);
/* What the file is compiled to. */
const char *product_name(Arena *arena, const OutputFile *file);

/* The library that programs link, as -l takes it and as a file. */
const char *runtime_name(bool spans_nodes);
const char *runtime_path(Arena *arena, bool spans_nodes);

/* An empty unit in the options' arena. */
Unit *new_unit(const Options *options);
/* Overrides the unit's settings with those that the command line gives. */
void apply_options(const Options *options, Unit *unit);
/* NULL after an error message. */
const char *read_input(Arena *arena, const char *path, size_t *bytes);
bool read_source(const Options *options, const Flag *input, Unit *unit);
/* False, after an error message, if writing `path` would destroy a file that the unit came from. */
bool spares_inputs(const Options *options, const Unit *unit, const char *path);
/* Runs the remaining passes and the back end, and gives `--info` and `--report`. */
bool translate(const Options *options, Unit *unit, Output *output);
void print_remarks(const Options *options, Unit *unit);

#endif

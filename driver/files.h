/* Where our own files are, and how output reaches the disk. */
#ifndef DRIVER_FILES_H
#define DRIVER_FILES_H

#include "backends/backend.h"

/* A path in the tree that this program runs from, built or installed: "lib", say. */
const char *installed_path(Arena *arena, const char *relative);
const char *header_folder(Arena *arena);

const char *absolute_path(Arena *arena, const char *path);
const char *folder_of(Arena *arena, const char *path);
/* The path without its base name's suffix. */
const char *without_suffix(Arena *arena, const char *path);
/* False, after an error message, if writing `output` would destroy `input`. */
bool spares_input(const char *output, const char *input);

/* A new private folder, or NULL after an error message. All such folders go when the process
   ends, however it ends. */
const char *new_scratch_folder(Arena *arena);

/* Puts all of the files into the folder, which it creates if need be, or changes nothing. */
bool publish(Arena *arena, const char *folder, const Output *output);
bool publish_file(Arena *arena, const char *path, const char *text);

#endif

/* One core's or cluster's own copy of a device program, which is a shared object built for the
   host. Its static variables are that core's or cluster's local memory. */
#ifndef RUNTIME_EMULATORS_SCRATCHPAD_IMAGE_H
#define RUNTIME_EMULATORS_SCRATCHPAD_IMAGE_H

#include "runtime/emulators/scratchpad/transfer.h"

#include <stdint.h>

typedef struct Variable Variable;

typedef struct {
  char *start, *end; /* of the loaded copy; an offset from `start` holds for every copy */
  long static_bytes;
  int (*main)(int argc, const char **argv);
  void *handle;
  int file;
  const char *file_contents;
  long file_bytes;
  Variable *variables; /* in address order */
  int variable_count;
} Image;

/* Variables in the section .noinit start as poison. */
Image *load_image(const char *path);
void unload_image(Image *image);

/* A section as it was loaded; it has no bytes if there is none. */
Block find_section(const Image *image, const char *name);
bool image_holds(const Image *image, const void *address);
/* Faults unless the block lies inside one variable. */
void check_inside_variable(const Image *image, const Block *block);
uint64_t hash_variables(const Image *image, uint64_t seed);

#endif

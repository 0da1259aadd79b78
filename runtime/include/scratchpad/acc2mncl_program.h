/* How a unit's host file describes its device programs to the runtime. */
#ifndef ACC2MNCL_PROGRAM_H
#define ACC2MNCL_PROGRAM_H

#include "acc2mncl_commands.h"

/* The host's side of a vendor's library. It is compiled with the user's program, against the SDK's
   headers or the emulator's. Offsets are in the window. */
typedef struct {
  _Bool (*open)(int units, long window_bytes);
  /* Starts a program on every unit. The mailboxes are zero, and any earlier program has ended. */
  _Bool (*load)(const char *path);
  /* After every unit has been told to exit. */
  void (*unload)(void);
  void (*close)(void);
  void (*read)(long offset, void *to, long bytes);
  void (*write)(long offset, const void *from, long bytes);
  /* Raise a mailbox's `posted` by one, to `count`, and wait for its `finished` to reach `count`. */
  void (*post)(int unit, int32_t count);
  void (*await)(int unit, int64_t count);
} acc2mncl_board;

typedef struct {
  const acc2mncl_board *board;
  const char *image, *image_end; /* the executable's bytes */
  long task_bytes;               /* of its largest Task record */
} acc2mncl_program;

/* What the device code does with one operand. */
typedef struct {
  unsigned stages; /* the TASK_STAGES that touch it */
  _Bool is_loaded; /* perhaps only after the iteration has stored it */
  /* The dimension whose subscripts are the swept loop's counter plus -below..above, or -1. */
  int swept;
  long below, above;
  _Bool wraps; /* its periodic subscripts are right without a halo too */
} acc2mncl_access;

/* Its size is `bytes` times the values of these parameters. */
typedef struct {
  long bytes;
  int length_count;
  const int *lengths;
} acc2mncl_private_array;

typedef struct {
  const acc2mncl_program *program;
  int index;  /* in the program's table */
  int cycles; /* modelled, for one iteration; a swept loop counts one trip */
  const acc2mncl_access *accesses;
  const _Bool *takes_parameter; /* whether each is in its record */
  _Bool has_sweep;
  int carried_count; /* variables that live through the swept loop */
  const long *carried_bytes;
  int private_count;
  const acc2mncl_private_array *private_arrays;
} acc2mncl_device_kernel;

/* Defines `name` and `name_end` round the bytes of a file. */
#define ACC2MNCL_EMBED(name, file)                                                                 \
  __asm__(".pushsection .rodata\n" #name ":\n.incbin " #file "\n" #name "_end:\n.popsection");     \
  extern const char(name)[] __attribute__((visibility("hidden"))),                                 \
      name##_end[] __attribute__((visibility("hidden")))

#endif

/* What a target adds to the host code and region functions that all targets share. */
#ifndef BACKENDS_BACKEND_H
#define BACKENDS_BACKEND_H

#include "ir/printer.h"
#include "ir/unit.h"

typedef enum {
  FILE_HOST,           /* the user's program, compiled with the user's compiler and flags */
  FILE_GENERATED,      /* our C, compiled with the user's optimisation flags and then `flags` */
  FILE_INCLUDED,       /* only read by other files, as prog.cl is by the emulator's entry points */
  FILE_DEVICE_PROGRAM, /* a device's own executable: NAME.c becomes NAME.elf, for .incbin */
} FileRole;

typedef struct {
  const char *name, *text;
  FileRole role;
  Strings flags;
} OutputFile;

typedef struct {
  LIST(OutputFile) files;
  bool marks_source_lines;      /* the files are temporary, so #line leads to the user's source */
  const char *header_directory; /* where our headers are, for targets that copy one out */
} Output;

/* backends/NAME/backend.c defines `NAME_backend`; the runtime defines `acc2mncl_NAME_target`. */
typedef struct {
  const char *name;
  const Machine *const *machines; /* the target's own, then its variants, then NULL */
  /* Adds the device's files. It may still leave kernels to the host, add remarks or report
     errors. Each kernel without a `fallback_reason` must get a definition of the object that
     `device_kernel_name` names, which the target's runtime receives with the launch. NULL if the
     kernels' host functions are the device code. */
  void (*emit)(Unit *unit, Output *output);
  /* Makefile rules that build $(PROGRAM) from $(HOST_OBJECTS) with the vendor's tools in $(SDK). */
  void (*print_sdk_rules)(const Unit *unit, Printer *makefile);
} Backend;

/* NULL-terminated. */
extern const Backend *const backends[];

const Machine *find_machine(const char *name);
const Backend *backend_of(const Machine *machine);

/* Names that tie a unit's files together. */
const char *unit_object_name(const Unit *unit); /* its acc2mncl_unit */
const char *region_function_name(const Unit *unit, const Region *region);
const char *device_kernel_name(const Unit *unit, const Kernel *kernel);
/* A `void *` that host code sets to the host address of a global that routines use. */
const char *global_address_name(const Unit *unit, const Symbol *global);
Symbols routine_globals(const Unit *unit);
/* The copy of a routine, for device data, that other files call. */
const char *exported_routine_name(Arena *arena, const Function *function);
bool is_exported_routine(const Function *function);

/* Every source file of the unit: device files, STEM_regions.c, and the host file. */
bool emit_unit(Unit *unit, Output *output);

void add_node_kernels(Unit *unit);
void emit_regions(Unit *unit, Output *output);
void emit_c_host(Unit *unit, Output *output);
void emit_fortran_host(Unit *unit, Output *output);

#endif

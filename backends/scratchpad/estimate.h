/* What a kernel will take of a unit's memory and time, judged from its tree. The sizes err upwards;
   a build with the vendor's compiler replaces them with real ones. */
#ifndef BACKENDS_SCRATCHPAD_ESTIMATE_H
#define BACKENDS_SCRATCHPAD_ESTIMATE_H

#include "backends/scratchpad/scratchpad.h"

typedef struct {
  const char *name;
  const SoftwareRoutine *routine;
  Position at; /* of its first use */
} SoftwareUse;

typedef LIST(SoftwareUse) SoftwareUses;

typedef struct {
  long code_bytes; /* constant tables included, software routines not */
  long stack_bytes;
  long hidden_stack_bytes; /* the part of that for recursion and libraries */
  long cycles;             /* modelled, for one pass over every statement */
  SoftwareUses software;
  bool has_pointer_members, has_variable_arrays;
} KernelEstimate;

KernelEstimate estimate_kernel(Arena *arena, const Kernel *kernel, const ChipBinding *binding);
/* For kernels in one program: they share the routines, and only one runs at a time. */
KernelEstimate combined_estimate(Arena *arena, const KernelEstimate *first,
                                 const KernelEstimate *second);
long software_bytes(const KernelEstimate *estimate);

#endif

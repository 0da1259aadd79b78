/* The persistent arrays of one .cl file are a cache of global memory. An array keeps its cells
   from launch to launch, until others are wanted in it or something else uses their memory. */
#ifndef RUNTIME_MNCORE2_ARRAYS_H
#define RUNTIME_MNCORE2_ARRAYS_H

#include "runtime/mncore2/staging.h"

/* What a launch wants of an array. */
typedef struct {
  int array;
  Cells cells;
  Box needed, written; /* the second lies within the first, and may be empty */
  bool is_read, needs_halo;
} Claim;

/* Another file's arrays are written back and forgotten. */
void switch_to_file(const acc2mncl_mncore2_file *file);
/* Before a launch. False if some value has no exact double. */
bool satisfy_claim(const Claim *claim);
/* After it. */
void settle_claims(const Claim *claims, int count);

/* Brings global memory up to date. */
void write_back(Interval bytes);
/* Drops the arrays that hold any of the bytes, with all that was stored in them. */
void forget_arrays(Interval bytes);
/* The same, but writes them back first. */
void evict_arrays(Interval bytes);

#endif

/* What the generated region functions call: launches, and the descriptions that go with them. */
#ifndef ACC2MNCL_KERNEL_H
#define ACC2MNCL_KERNEL_H

#include "acc2mncl.h"
#include "acc2mncl_vector.h"

#pragma GCC visibility push(default)

enum { ACC2MNCL_MAX_AXES = 6, ACC2MNCL_MAX_RANK = 10 };

typedef struct acc2mncl_target acc2mncl_target;

struct acc2mncl_unit {
  const acc2mncl_target *target;
  const char *machine; /* the target's name, or a variant's */
  _Bool require_offload;
};

/* Counter values, both ends included. Strided and triangular loops skip some of them. */
typedef struct {
  long least[ACC2MNCL_MAX_AXES], greatest[ACC2MNCL_MAX_AXES];
  _Bool in_order;   /* iterations may depend on each other */
  _Bool may_repeat; /* no written operand overlaps another */
} acc2mncl_box;

typedef enum {
  ACC2MNCL_BYTES, /* not a number: a pointer or a struct */
  ACC2MNCL_BOOL,
  ACC2MNCL_INT8,
  ACC2MNCL_UINT8,
  ACC2MNCL_INT16,
  ACC2MNCL_UINT16,
  ACC2MNCL_INT32,
  ACC2MNCL_UINT32,
  ACC2MNCL_INT64,
  ACC2MNCL_UINT64,
  ACC2MNCL_FLOAT,
  ACC2MNCL_DOUBLE,
  ACC2MNCL_LONG_DOUBLE,
  ACC2MNCL_FLOAT_COMPLEX,
  ACC2MNCL_DOUBLE_COMPLEX,
  ACC2MNCL_LONG_DOUBLE_COMPLEX
} acc2mncl_type;

typedef enum {
  ACC2MNCL_SUM,
  ACC2MNCL_PRODUCT,
  ACC2MNCL_MIN,
  ACC2MNCL_MAX,
  ACC2MNCL_BIT_AND,
  ACC2MNCL_BIT_OR,
  ACC2MNCL_BIT_XOR,
  ACC2MNCL_AND,
  ACC2MNCL_OR,
  ACC2MNCL_PICK /* bytes start at zero and are or-ed; the outcome replaces the variable */
} acc2mncl_operator;

/* A member of a kernel's block of arguments. */
typedef struct {
  const char *name;
  long offset, bytes;
  acc2mncl_type type;
  _Bool is_pointer;
} acc2mncl_parameter;

/* As NEEDS_* in ir/kernel.h. */
enum {
  ACC2MNCL_NEEDS_POINTERS = 1 << 0,
  ACC2MNCL_NEEDS_HOST_CALL = 1 << 1,
  ACC2MNCL_NEEDS_EXTERNAL_ROUTINE = 1 << 2,
  ACC2MNCL_NEEDS_DIVERGENCE = 1 << 3,
  ACC2MNCL_NEEDS_ATOMICS = 1 << 4,
  ACC2MNCL_NEEDS_ORDER = 1 << 5
};

/* A statement that stores one operand's own cell, unchanged, in another's. */
typedef struct {
  int to, from;
} acc2mncl_copy;

/* Runs the box on the calling thread. partials[r] holds result r so far and is updated. */
typedef void acc2mncl_box_function(const void *arguments, const acc2mncl_box *box,
                                   void *const *partials);

/* How the host's threads can best run a kernel. */
typedef struct {
  /* If not null, stands in for `run_box` when the operands are a true summary and the iterations
     independent. It uses pointers only as the operands say. */
  acc2mncl_box_function *run_fast;
  _Bool needs_distinct_operands; /* `run_fast` does, if one of the two is written */
  _Bool needs_mapped_operands;   /* `run_fast` may read anywhere within their bounds */
  _Bool is_uneven;               /* the work of an iteration varies along the axes */
  _Bool is_blocked;              /* it reuses data within a box, so boxes should be large */
  int copy_count;                /* not 0 if the body is these copies and nothing else */
  const acc2mncl_copy *copies;
} acc2mncl_schedule;

typedef struct acc2mncl_kernel {
  const char *name, *file;
  int line;
  int axis_count, parameter_count;
  const acc2mncl_parameter *parameters;
  long argument_bytes;
  unsigned needs;
  _Bool is_speculative;
  int operations; /* a rough count of arithmetic per iteration; inner loops count 16 trips */
  acc2mncl_box_function *run_box;
  const void *device; /* the target's own description, or null if the host must run it */
  const acc2mncl_schedule *schedule;
  const struct acc2mncl_kernel *node_kernel; /* with --mpi: the same for a node's blocks, or null */
  const struct acc2mncl_check *check;        /* with --check */
} acc2mncl_kernel;

enum { ACC2MNCL_WHOLE = -1, ACC2MNCL_IRREGULAR = -2 };

/* The values of a Dimension of ir/kernel.h; what is NULL there is 0 here. */
typedef struct {
  int axis; /* or one of the two above */
  long stride, extent, lower, upper, shift, below, above, period;
} acc2mncl_dimension;

/* As OPERAND_* in ir/kernel.h. */
enum {
  ACC2MNCL_READ = 1 << 0,
  ACC2MNCL_WRITTEN = 1 << 1,
  ACC2MNCL_OWNED = 1 << 2,
  ACC2MNCL_COVERED = 1 << 3,
  ACC2MNCL_DIAGONAL = 1 << 4,
  ACC2MNCL_ATOMIC = 1 << 5,
  ACC2MNCL_SNAPSHOT = 1 << 6
};

typedef struct {
  int parameter;
  unsigned flags;
  long element_bytes;
  int rank;
  const acc2mncl_dimension *dimensions;
} acc2mncl_operand;

typedef struct {
  void *variable; /* the region's own, in host memory */
  acc2mncl_operator op;
  acc2mncl_type type;
  long element_bytes, count;
} acc2mncl_result;

/* All of it may be on the caller's stack. */
typedef struct {
  const acc2mncl_kernel *kernel;
  void *arguments; /* pointers in it are host or device addresses; the launch may rewrite them */
  acc2mncl_box box;
  _Bool breaks_assumption; /* the operands are not a true summary of this launch */
  int operand_count, result_count;
  const acc2mncl_operand *operands;
  const acc2mncl_result *results;
} acc2mncl_call;

/* Counts the scope as a compute region, whether or not it launches anything. */
void acc2mncl_enter_region(acc2mncl_scope *scope);
/* Results are ready on return; stores to device memory may be deferred until something looks. */
void acc2mncl_launch(acc2mncl_scope *scope, acc2mncl_call *call);

/* Control code reads and writes the device's copy of a variable, or the host's if there is none.
   `address` may be a device address. Reading through a null pointer gives zeros. Returns `value`.
 */
void *acc2mncl_fetch(acc2mncl_scope *scope, void *value, const void *address, long bytes);
void acc2mncl_store(acc2mncl_scope *scope, void *address, const void *value, long bytes);
/* Device memory that lasts as long as the scope. `initial` is host memory, or null. */
void *acc2mncl_temporary(acc2mncl_scope *scope, long bytes, const void *initial);
/* For a table of row pointers: the bytes from each mapped row to the next on the device if that
   is the same throughout, else 0. acc2mncl_first_row gives where row 0 would then be. */
long acc2mncl_row_pitch(acc2mncl_scope *scope, const void *table);
void *acc2mncl_first_row(acc2mncl_scope *scope, const void *table);
int acc2mncl_on_device(acc2mncl_scope *scope, int device_type);
/* For a running kernel: runs the part of the box that lies beyond `limit` on one axis, and takes it
   out of the box. Returns whether anything is left. */
_Bool acc2mncl_run_edge(acc2mncl_box_function *run_box, const void *arguments, acc2mncl_box *box,
                        void *const *partials, int axis, _Bool is_high, long limit);
/* For a running kernel: aligned room for `trips` rows of a packed operand, or null if that is too
   much. Release it with __builtin_free. */
__attribute__((malloc)) void *acc2mncl_panel(long trips, long row_bytes);
/* For routines, on any thread of a running kernel: a global's device copy, else the global. */
__attribute__((pure)) void *acc2mncl_global(const void *host_address);

#pragma GCC visibility pop
#endif

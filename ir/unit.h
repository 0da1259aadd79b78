/* A translation unit: host text that passes through, with directives and regions between. */
#ifndef IR_UNIT_H
#define IR_UNIT_H

#include "ir/directive.h"
#include "ir/kernel.h"
#include "ir/kernel_layout.h"
#include "runtime/layout/machine.h"

typedef enum { LANGUAGE_C, LANGUAGE_FORTRAN } Language;

/* A compute construct. Its host code applies the data clauses, then calls the region's function
   with the scope and, for each capture: a host value as a long; a pointer's value; or else the
   variable's host address. */
typedef struct {
  const char *function; /* the enclosing host function */
  Directive *directive;
  /* As written; once kernels are outlined, control code that the host runs between launches. */
  Stmt *body;
  Symbols captures;
  LIST(Kernel *) kernels;
} Region;

typedef enum {
  PIECE_TEXT,
  PIECE_DIRECTIVE, /* stands alone, like `update`; a `declare` lasts to the end of its scope */
  PIECE_BEGIN,     /* opens a data or host_data construct; its statement's pieces follow */
  PIECE_END,       /* closes the innermost one */
  PIECE_REGION,
} PieceKind;

typedef struct {
  PieceKind kind;
  Position at;
  const char *function; /* the enclosing host function, or NULL at file scope */
  union {
    const char *text; /* bytes in the source's own encoding */
    Directive *directive;
    Region *region;
  };
} Piece;

/* A line of `--info`. */
typedef struct {
  Position at;
  const char *text;
} Remark;

/* `--size name=value` */
typedef struct {
  const char *name;
  long value;
} FixedSize;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Language language;
  const char *source; /* the path, as the user gave it */
  const char *stem;   /* its base name without the suffix */
  const char *tag;    /* an identifier, from stem and text, that no other unit of a program has */
  LIST(Piece) pieces;
  LIST(Function *) functions;

  const Machine *machine;
  bool require_offload;
  bool spans_nodes; /* --mpi */
  bool checks;      /* --check */
  LIST(FixedSize) fixed_sizes;
  const char *last_pass; /* NULL straight from the front end */
  LIST(Remark) remarks;
  LIST(KernelLayout) layouts; /* noted by the back end, and not stored as XML */
} Unit;

typedef LIST(Region *) Regions;
typedef LIST(Kernel *) Kernels;

Regions unit_regions(const Unit *unit);
Kernels unit_kernels(const Unit *unit);
PRINTF_LIKE(3) void add_remark(Unit *unit, Position at, const char *pattern, ...);
/* Leaves the kernel to the host, with a warning, or an error under `--require-offload`. */
void fall_back_to_host(Unit *unit, Kernel *kernel, const char *reason);

#endif

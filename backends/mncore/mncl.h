/* The spelling of the poster's MNCL, and the file that lets the runtime call it. One printer makes
   both, since the second includes the first and shares its names. */
#ifndef BACKENDS_MNCORE_MNCL_H
#define BACKENDS_MNCORE_MNCL_H

#include "backends/mncore/program.h"
#include "ir/printer.h"

enum { WORD_SIZES = 4 };

/* A kernel as printed: the C statements that call its versions from an entry. */
typedef struct {
  const Plan *plan;
  const char *call, *in_order_call;
} PrintedKernel;

typedef struct {
  Unit *unit;
  Printer *printer;
  const char *name;
  const Stmt *vector_loop;
  LIST(const Function *) external_routines;
  LIST(PrintedKernel) kernels;
  /* The movers that it has, for words of 1, 2, 4 and 8 bytes. */
  bool moves[WORD_SIZES], broadcasts[WORD_SIZES];
} MnclFile;

/* Its printer's context is the MnclFile. */
extern const Dialect mncl_dialect;

PrintedKernel print_mncl_kernel(MnclFile *file, const Plan *plan);

void print_movers(MnclFile *file, Plans plans);
const char *word_name(int size);
/* The words per PE that pass through the staging buffers at once. */
long chunk_words(const Machine *machine, int size);

/* The name under which other files' kernels find a routine that can run on a PE. */
const char *pe_routine_name(Arena *arena, const Function *function);
bool is_external_routine(const Function *function);
bool exports_to_pes(Arena *arena, const Function *function);
void print_entries(MnclFile *file);

/* Breaks lines of code that are too long to read. */
const char *fold_lines(Arena *arena, const char *text);

#endif

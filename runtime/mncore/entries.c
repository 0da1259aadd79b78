/* Kernels whose sizes are macros are compiled once for each set of values. */
#include "runtime/core/services.h"
#include "runtime/layout/mncore.h"
#include "runtime/mncore/job.h"
#include "runtime/specialise/specialise.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utarray.h>
#include <uthash.h>
#include <utstring.h>

#define EMBED(name, path)                                                                          \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");          \
  extern const char(name)[] __attribute__((visibility("hidden")))

/* A program may run where the headers are not installed. */
EMBED(host_header, "acc2mncl.h");
EMBED(kernel_header, "acc2mncl_kernel.h");
EMBED(vector_header, "acc2mncl_vector.h");
EMBED(kernels_header, "mncore/kernels.h");
EMBED(calls_header, "mncore/emulated_calls.h");
EMBED(mncl_header, "mncore/emulated_mncl.h");

typedef struct {
  const char *macro;
  long value;
} Definition;

typedef struct {
  acc2mncl_mncore_entry *entry; /* NULL if it could not be built */
  UT_hash_handle hh;
  Definition key[]; /* the first stands for the kernel */
} Known;

static void define(UT_array *definitions, acc2mncl_mncore_size size, long value) {
  if (size.macro)
    utarray_push_back(definitions, (&(Definition){size.macro, value}));
}

static void list_definitions(const Job *job, UT_array *definitions) {
  utarray_push_back(definitions, (&(Definition){NULL, (long)job->kernel}));
  define(definitions, job->kernel->chunk, job->chunk);
  for (int l = 0; l < job->kernel->length_count; l++)
    define(definitions, (acc2mncl_mncore_size){.macro = job->kernel->length_macros[l]},
           job->measures.lengths[l]);
  for (int g = 0; g < job->kernel->rank; g++)
    define(definitions, job->kernel->directions[g].block, job->division.block[g]);
  for (const Operand *operand = job->operands; operand < job->operands + job->operand_count;
       operand++)
    for (int d = 0; d < operand->summary.rank; d++) {
      const Spread *spread = &operand->layout.spreads[d];
      define(definitions, operand->array->dimensions[d].below, spread->below);
      define(definitions, operand->array->dimensions[d].above, spread->above);
      define(definitions, operand->array->dimensions[d].cells, spread->cells);
    }
}

static void print_source(UT_string *text, const acc2mncl_mncore_kernel *kernel,
                         const UT_array *definitions) {
  utstring_printf(text, "#include \"kernels.h\"\n#include \"mncl.h\"\n");
  for (const Definition *next = utarray_front(definitions);
       (next = utarray_next(definitions, next));)
    utstring_printf(text, "#define %s %ld\n", next->macro, next->value);
  for (int r = 0; r < kernel->routine_count; r++)
    utstring_printf(text, "#define %s (*acc2mncl_routine_%d)\n", kernel->routines[r].name, r);
  utstring_printf(text,
                  "#include \"kernels.cl\"\n"
                  "void acc2mncl_entry(void *const *argument) {\n"
                  "  const acc2mncl_mncore_tile *tile = argument[0];\n  %s\n}\n",
                  kernel->call);
}

static void bind_routines(void *library, const acc2mncl_mncore_kernel *kernel) {
  for (int r = 0; r < kernel->routine_count; r++) {
    char name[64];
    snprintf(name, sizeof name, "acc2mncl_routine_%d", r);
    void (**pointer)(void) = dlsym(library, name);
    if (pointer)
      *pointer = kernel->routines[r].address;
  }
}

static acc2mncl_mncore_entry *compile(const acc2mncl_mncore_kernel *kernel,
                                      const UT_array *definitions) {
  static const char *const flags[] = {MNCL_FLAGS};
  UT_string source;
  utstring_init(&source);
  print_source(&source, kernel, definitions);
  const SourceFile files[] = {
      {"entry.c", utstring_body(&source)},  {"kernels.cl", kernel->file->text},
      {"acc2mncl.h", host_header},          {"acc2mncl_kernel.h", kernel_header},
      {"acc2mncl_vector.h", vector_header}, {"kernels.h", kernels_header},
      {"emulated_calls.h", calls_header},   {"mncl.h", mncl_header}};
  void *library = specialise(
      &(Specialisation){sizeof files / sizeof *files, files, sizeof flags / sizeof *flags, flags});
  utstring_done(&source);
  if (!library)
    return NULL;
  bind_routines(library, kernel);
  return (acc2mncl_mncore_entry *)dlsym(library, "acc2mncl_entry");
}

const char *find_entry(Job *job) {
  static Known *known;
  job->entry = job->kernel->entry;
  if (job->entry)
    return NULL;
  UT_array definitions;
  utarray_init(&definitions, &(UT_icd){.sz = sizeof(Definition)});
  list_definitions(job, &definitions);
  size_t bytes = utarray_len(&definitions) * sizeof(Definition);
  Known *found;
  HASH_FIND(hh, known, definitions.d, bytes, found);
  if (!found) {
    found = allocate(sizeof *found + bytes);
    memcpy(found->key, definitions.d, bytes);
    found->entry = compile(job->kernel, &definitions);
    HASH_ADD_KEYPTR(hh, known, found->key, bytes, found);
  }
  utarray_done(&definitions);
  job->entry = found->entry;
  return job->entry ? NULL
                    : "its kernel could not be compiled for these sizes; set ACC2MNCL_DEVICE_CC to "
                      "a C compiler, or translate with --size";
}

#include "driver/driver.h"

#include "backends/backend.h"
#include "driver/translate.h"
#include "ir/xml.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: acc2mncl [options] FILE -o DIR   write the sources and a Makefile\n"
    "       acc2mncl-cc, acc2mncl-fc ...     stand in for cc and gfortran\n"
    "\n"
    "  --target=NAME       mncore (the default), or another of --list-targets\n"
    "  --info              explain each region: data moves, division, halos\n"
    "  --report=FILE.html  draw that on a page; --stats=FILE adds a run's figures\n"
    "  --require-offload   make it an error to leave a kernel to the host\n"
    "  --size NAME=VALUE   fix a run-time size now, so launches need no compiler\n"
    "  --check             find races, overruns and missing updates when it runs\n"
    "  --mpi               divide the arrays over the ranks of mpirun as well\n"
    "  --sdk=PATH          build with the vendor's tools rather than for the emulator\n"
    "  --emit-ir[=PASS]    write the IR as XML; `acc2mncl FILE.xml` resumes from it\n"
    "  --ir-schema         print the XML form's schema\n"
    "  --cc=CMD, --fc=CMD  the host compilers (or set ACC2MNCL_CC and ACC2MNCL_FC)\n"
    "Other options (-I, -D, -O3, -l ...) go to the host compiler.\n"
    "\n"
    "examples:\n"
    "  acc2mncl-cc -O2 --info himeno.c -o himeno && ./himeno\n"
    "  acc2mncl himeno.c -o out && make -C out      # the MNCL is out/himeno.cl\n"
    "  CC='acc2mncl-cc --target=cpu' cmake -S . -B build\n";

static void list_targets(void) {
  for (const Backend *const *backend = backends; *backend; backend++)
    for (const Machine *const *machine = (*backend)->machines; *machine; machine++)
      printf(machine == (*backend)->machines ? "%-18s %s\n" : "  %-16s %s\n", (*machine)->name,
             (*machine)->summary);
}

static bool run(Program program, Options *options) {
  if (options->help || options->ir_schema) {
    fputs(options->help ? help : xml_schema(options->arena), stdout);
    return true;
  }
  if (options->list_targets) {
    list_targets();
    return true;
  }
  if (options->spans_nodes && access(runtime_path(options->arena, true), F_OK) != 0)
    return fail("--mpi needs an acc2mncl that was built with MPI (Debian's libopenmpi-dev)");
  if (options->version)
    puts("acc2mncl " ACC2MNCL_VERSION);
  if (program == PROGRAM_TRANSLATOR)
    return options->version || run_translator(options);
  return run_wrapper(options, program == PROGRAM_CC ? LANGUAGE_C : LANGUAGE_FORTRAN);
}

int driver_main(Program program, int count, char **arguments) {
  /* A file-size limit then fails a write, as a full disk does. */
  signal(SIGXFSZ, SIG_IGN);
  /* Had our parent ignored this, we could not wait for the compiler. */
  signal(SIGCHLD, SIG_DFL);
  Options options = {.arena = arena_create()};
  bool succeeded = parse_options(&options, count, arguments) && run(program, &options);
  if (fflush(stdout) != 0 || ferror(stdout))
    succeeded = fail("cannot write to the standard output: %s", strerror(errno));
  arena_destroy(options.arena);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

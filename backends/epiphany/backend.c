/* Adapteva's Epiphany: device code on e-lib, host code on e-hal. */
#include "backends/epiphany/software.h"
#include "backends/scratchpad/estimate.h"
#include "ir/process.h"

/* The vectors and the loader's blocks, the dispatcher with e-lib, its stack, and each core's share
   of the tables for barriers. */
enum { DISPATCHER_BYTES = 5632, BYTES_PER_CORE = 10, E_LIB_STACK_BYTES = 160 };

static void emit(Unit *unit, Output *output) {
  Arena *arena = unit->arena;
  int cores = chip_of(unit->machine)->units, side = 1;
  while (side * side < cores)
    side++;
  ChipBinding binding = {.device_header = "acc2mncl_epiphany_core.h",
                         .board_header = "acc2mncl_epiphany_board.h",
                         .setting = format(arena, "#define CORES_A_SIDE %d", side),
                         .reserved_bytes = DISPATCHER_BYTES + (long)cores * BYTES_PER_CORE,
                         .has_short_pointers = true,
                         .software = epiphany_software};
  const char *include = format(arena, "-I%s/epiphany", output->header_directory);
  APPEND_WORDS(arena, &binding.device_flags, include, "-funsigned-char", "-fno-math-errno",
               "-Wno-div-by-zero");
  APPEND_WORDS(arena, &binding.board_flags, include);
  emit_scratchpad(unit, output, &binding);
}

/* The stack that the compiler's figures for single frames do not show. */
static long hidden_stack_bytes(const Unit *unit) {
  long most = 0;
  Kernels kernels = unit_kernels(unit);
  EACH (kernel, kernels) {
    if ((*kernel)->fallback_reason)
      continue;
    KernelEstimate estimate =
        estimate_kernel(unit->arena, *kernel, &(ChipBinding){.software = epiphany_software});
    if (estimate.hidden_stack_bytes > most)
      most = estimate.hidden_stack_bytes;
  }
  return E_LIB_STACK_BYTES + most;
}

/* A device program is linked twice: first to measure its code and stack, then with the rest of the
   core's memory as its arena. */
static void print_sdk_rules(const Unit *unit, Printer *makefile) {
  print_verbatim(
      makefile,
      "E_TOOLS = $(SDK)/tools/e-gnu/bin\n"
      "E_CC = $(E_TOOLS)/e-gcc -O2 -mfp-mode=round-nearest -fno-math-errno\n"
      "E_LIBRARIES = -T $(SDK)/bsps/current/internal.ldf -le-lib -lm\n"
      "# The deepest kernel's frame, every other frame, and room for libraries and recursion.\n");
  print_line(makefile, "E_MORE_STACK = %ld", hidden_stack_bytes(unit));
  print_verbatim(
      makefile,
      "E_STACK = awk -F'\\t' '$$1 ~ /:acc2mncl_[^:]*$$/ { if ($$2 > most) most = $$2; next } \\\n"
      "  { sum += $$2 } END { print most + sum + $(E_MORE_STACK) }'\n"
      "CFLAGS += -I$(SDK)/tools/host/include\n"
      ".PHONY: devices\n"
      "devices: $(DEVICE_PROGRAMS)\n"
      "$(DEVICE_PROGRAMS): %.elf: %.c $(INCLUDED) Makefile\n"
      "\t$(E_CC) -DARENA_BYTES=8 -DARENA_IS_PROBE -fstack-usage -c \"$<\" -o \"$*.o\"\n"
      "\t$(E_CC) \"$*.o\" -o \"$@\" $(E_LIBRARIES)\n"
      "\tcode=$$($(E_TOOLS)/e-size \"$@\" | awk 'NR == 2 { print $$4 }') && \\\n"
      "\tstack=$$($(E_STACK) \"$*.su\") && \\\n"
      "\tarena=$$(((0x7FF0 - 0x100 - code - stack) / 8 * 8)) && \\\n"
      "\techo \"$@: $$code bytes of code and data, $$stack of stack, $$arena of arena\" && \\\n"
      "\t$(E_CC) -DARENA_BYTES=$$arena \"$<\" -o \"$@\" $(E_LIBRARIES)\n"
      "\trm -f \"$*.o\" \"$*.su\"\n"
      "$(PROGRAM): $(HOST_OBJECTS)\n"
      "\t$(LINK) $(HOST_OBJECTS) -o $(PROGRAM) $(LDLIBS) \\\n"
      "\t  -L$(SDK)/tools/host/lib -le-hal -le-loader \\\n"
      "\t  -L$(ACC2MNCL_LIB) -Xlinker -rpath -Xlinker $(ACC2MNCL_LIB) -lacc2mncl -lpthread -lm\n");
}

static const Machine *const machines[] = {&epiphany_chip.machine, &epiphany64_chip.machine, NULL};

const Backend epiphany_backend = {"epiphany", machines, emit, print_sdk_rules};

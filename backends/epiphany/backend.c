/* Adapteva's Epiphany: device code on e-lib, host code on e-hal. */
#include "backends/scratchpad/scratchpad.h"
#include "ir/process.h"

/* The vectors and the loader's blocks, the dispatcher with e-lib, its stack, and each core's share
   of the tables for barriers. */
enum { DISPATCHER_BYTES = 5632, BYTES_PER_CORE = 10 };

/* Sizes are GCC 12's with newlib, less what "double arithmetic" covers. Cycles are modelled. */
static const SoftwareRoutine software[] = {
    {"double arithmetic", 3600, 400},
    {"double division", 700, 1200},
    {"float division", 900, 550},
    {"integer division", 800, 80},
    {"64-bit division", 6000, 480},
    {"complex multiplication and division", 5000, 2000},
    {"abs", 0, 2},
    {"labs", 0, 4},
    {"llabs", 0, 4},
    {"fabs", 0, 2},
    {"fabsf", 0, 1},
    {"creal", 0, 1},
    {"cimag", 0, 1},
    {"crealf", 0, 1},
    {"cimagf", 0, 1},
    {"fmax", 500, 100},
    {"fmin", 500, 100},
    {"fmaxf", 400, 50},
    {"fminf", 400, 50},
    {"sqrt", 1800, 1500},
    {"sqrtf", 1500, 440},
    {NULL, 6000, 2000},
};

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
                         .software = software};
  const char *include = format(arena, "-I%s/epiphany", output->header_directory);
  APPEND_WORDS(arena, &binding.device_flags, include, "-funsigned-char", "-fno-math-errno");
  APPEND_WORDS(arena, &binding.board_flags, include);
  emit_scratchpad(unit, output, &binding);
}

/* A device program is linked twice: first to measure its code and stack, then with the rest of the
   core's memory as its arena. The stack is taken to be the deepest kernel's frame, all the other
   functions' frames, and an allowance for the libraries. */
static void print_sdk_rules(const Unit *unit, Printer *makefile) {
  (void)unit;
  print_verbatim(
      makefile,
      "E_TOOLS = $(SDK)/tools/e-gnu/bin\n"
      "E_CC = $(E_TOOLS)/e-gcc -O2 -mfp-mode=round-nearest -fno-math-errno\n"
      "E_LIBRARIES = -T $(SDK)/bsps/current/internal.ldf -le-lib -lm\n"
      "E_STACK = awk -F'\\t' '$$1 ~ /:acc2mncl_/ { if ($$2 > most) most = $$2; next } \\\n"
      "  { sum += $$2 } END { print most + sum + 512 }'\n"
      "CFLAGS += -I$(SDK)/tools/host/include\n"
      ".PHONY: devices\n"
      "devices: $(DEVICE_PROGRAMS)\n"
      "$(DEVICE_PROGRAMS): %.elf: %.c $(INCLUDED) Makefile\n"
      "\t$(E_CC) -DARENA_BYTES=8 -DARENA_IS_PROBE -fstack-usage -c \"$<\" -o \"$*.o\"\n"
      "\t$(E_CC) \"$*.o\" -o \"$@\" $(E_LIBRARIES)\n"
      "\tcode=$$($(E_TOOLS)/e-size \"$@\" | awk 'NR == 2 { print $$4 }') && \\\n"
      "\tstack=$$($(E_STACK) \"$*.su\") && arena=$$(((0x7FF0 - 0x100 - code - stack) / 8 * 8)) && "
      "\\\n"
      "\techo \"$@: $$code bytes of code and data, $$stack of stack, $$arena for the arena\" && "
      "\\\n"
      "\t$(E_CC) -DARENA_BYTES=$$arena \"$<\" -o \"$@\" $(E_LIBRARIES)\n"
      "\trm -f \"$*.o\" \"$*.su\"\n"
      "$(PROGRAM): $(HOST_OBJECTS)\n"
      "\t$(LINK) $(HOST_OBJECTS) -o $(PROGRAM) $(LDLIBS) -L$(SDK)/tools/host/lib -le-hal "
      "-le-loader \\\n"
      "\t  -L$(ACC2MNCL_LIB) -Xlinker -rpath -Xlinker $(ACC2MNCL_LIB) -lacc2mncl -lpthread -lm\n");
}

static const Machine *const machines[] = {&epiphany_chip.machine, &epiphany64_chip.machine, NULL};

const Backend epiphany_backend = {"epiphany", machines, emit, print_sdk_rules};

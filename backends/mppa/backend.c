/* Kalray's MPPA: mppa_async between clusters, and threads inside one. */
#include "backends/scratchpad/scratchpad.h"
#include "ir/process.h"

enum { KIB = 1024, SYSTEM_BYTES = 256 * KIB, LIBRARY_STACK_BYTES = 2 * KIB };

static bool is_bostan(const Unit *unit) {
  return unit->machine == &bostan_chip.machine;
}

static long stack_bytes(const Unit *unit) {
  return is_bostan(unit) ? 8L * KIB : 32L * KIB;
}

static void emit(Unit *unit, Output *output) {
  Arena *arena = unit->arena;
  ChipBinding binding = {
      .device_header = "acc2mncl_mppa_cluster.h",
      .board_header = "acc2mncl_mppa_board.h",
      .setting = is_bostan(unit) ? "#define CHIP_BOSTAN" : "#define CHIP_COOLIDGE",
      .reserved_bytes = SYSTEM_BYTES + chip_of(unit->machine)->workers * stack_bytes(unit),
      .worker_stack_bytes = stack_bytes(unit) - LIBRARY_STACK_BYTES,
      .has_short_pointers = is_bostan(unit)};
  const char *include = format(arena, "-I%s/mppa", output->header_directory);
  APPEND_WORDS(arena, &binding.device_flags, include, format(arena, "%s/cluster", include),
               "-D_LARGEFILE64_SOURCE", "-fno-math-errno", "-Wno-div-by-zero");
  APPEND_WORDS(arena, &binding.board_flags, include, "-D_LARGEFILE64_SOURCE");
  emit_scratchpad(unit, output, &binding);
}

/* The host's part is the I/O program, so the vendor's compiler builds it too. */
static void print_sdk_rules(const Unit *unit, Printer *makefile) {
  if (is_bostan(unit)) {
    print_line(makefile, "CC = $(SDK)/bin/k1-gcc -mhypervisor -mcluster=ioddr");
    print_line(makefile, "CLUSTER_CC = $(SDK)/bin/k1-gcc -mhypervisor -mcluster=node -O2");
    print_line(
        makefile,
        "KALRAY_LIBRARIES = -lmppa_remote -lmppa_async -lmppa_request_engine -lmppapower \\");
    print_line(makefile, "  -lmppanoc -lmpparouting -lvbsp -lutask");
    print_line(makefile, "IO_LIBRARIES = -lpcie_queue");
  } else {
    print_line(makefile, "CC = $(SDK)/bin/kvx-cos-gcc -march=kv3-1");
    print_line(makefile, "CLUSTER_CC = $(CC) -O2 -Wl,--defsym=MPPA_COS_NB_CC=%d \\",
               chip_of(unit->machine)->units);
    print_line(makefile,
               "  -Wl,--defsym=MPPA_COS_NB_CORES_LOG2=4 -Wl,--defsym=USER_STACK_SIZE=%#lx",
               stack_bytes(unit));
    print_line(makefile, "KALRAY_LIBRARIES = -lmppa_async");
  }
  print_line(makefile, ".PHONY: devices");
  print_line(makefile, "devices: $(DEVICE_PROGRAMS)");
  print_line(makefile, "$(DEVICE_PROGRAMS): %%.elf: %%.c $(INCLUDED) Makefile");
  print_line(makefile, "\t$(CLUSTER_CC) -fno-math-errno \"$<\" -o \"$@\" $(KALRAY_LIBRARIES) -lm");
  print_line(makefile, "$(PROGRAM): $(HOST_OBJECTS)");
  print_line(
      makefile,
      "\t$(LINK) $(HOST_OBJECTS) -o $(PROGRAM) $(LDLIBS) $(KALRAY_LIBRARIES) $(IO_LIBRARIES) \\");
  print_line(makefile, "\t  -L$(ACC2MNCL_LIB) -lacc2mncl -lm");
}

static const Machine *const machines[] = {&coolidge_chip.machine, &bostan_chip.machine, NULL};

const Backend mppa_backend = {"mppa", machines, emit, print_sdk_rules};

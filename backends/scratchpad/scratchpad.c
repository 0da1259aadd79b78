/* Shares a unit's kernels out among device programs and writes them. One program is the rule; there
   are more only if the code of all the kernels would crowd out the tiles. */
#include "backends/scratchpad/scratchpad.h"

#include "backends/scratchpad/estimate.h"
#include "backends/scratchpad/kernel_function.h"
#include "backends/scratchpad/paired_loop.h"
#include "backends/scratchpad/private_arrays.h"
#include "backends/scratchpad/remarks.h"
#include "ir/process.h"
#include "ir/type.h"

#include <errno.h>
#include <string.h>

enum {
  LEAST_TILE_BYTES = 2048,
  MOST_RECORD_BYTES = sizeof(uint32_t) << COMMAND_INDEX_BITS,
  /* Kernels share a program while it keeps this share of what the greediest leaves by itself. */
  KEPT_PERCENT = 70
};

typedef struct {
  Stages stages;
  KernelEstimate estimate;
} DeviceKernel;

typedef struct {
  const char *stem;
  LIST(DeviceKernel) kernels;
  KernelEstimate estimate;
  long task_bytes;
  long room_alone; /* the least that any of its kernels would leave for tiles */
} DeviceProgram;

typedef LIST(DeviceProgram) DevicePrograms;

static long arena_bytes(const Unit *unit, const ChipBinding *binding,
                        const KernelEstimate *estimate) {
  long taken = binding->reserved_bytes + estimate->code_bytes + software_bytes(estimate) +
               (binding->worker_stack_bytes ? 0 : estimate->stack_bytes);
  return (unit->machine->local_bytes - taken) / 8 * 8;
}

static long tile_bytes(const Unit *unit, const ChipBinding *binding, const DeviceProgram *program) {
  return arena_bytes(unit, binding, &program->estimate) - RECORD_BYTES(program->task_bytes);
}

static const char *missing_feature(const Unit *unit, const Kernel *kernel) {
  if (kernel->needs & NEEDS_POINTERS)
    return "it follows pointers that the device cannot translate";
  if (kernel->needs & NEEDS_HOST_CALL)
    return "it calls a function that only the host has";
  if (kernel->needs & NEEDS_EXTERNAL_ROUTINE)
    return "it calls a routine of another file";
  if (kernel->needs & NEEDS_LONG_DOUBLE && !unit->machine->has_long_double)
    return "the device has no long double";
  return NULL;
}

static const char *exceeded_limit(const Unit *unit, const ChipBinding *binding,
                                  const DeviceProgram *alone) {
  const KernelEstimate *estimate = &alone->estimate;
  if (estimate->has_pointer_members && binding->has_short_pointers)
    return "it uses a struct with a pointer in it, which is shorter on the device";
  if (estimate->has_variable_arrays)
    return "it has a private array whose length is not known at launch";
  if (binding->worker_stack_bytes && estimate->stack_bytes > binding->worker_stack_bytes)
    return format(unit->arena, "its variables need about %ld bytes, and a stack has %ld",
                  estimate->stack_bytes, binding->worker_stack_bytes);
  if (RECORD_BYTES(alone->task_bytes) > MOST_RECORD_BYTES)
    return "its arguments are too large";
  if (alone->room_alone < LEAST_TILE_BYTES)
    return format(unit->arena,
                  "its code and variables need about %ld of the %ld bytes of local memory",
                  unit->machine->local_bytes - alone->room_alone, unit->machine->local_bytes);
  return NULL;
}

static DeviceProgram program_for(const Unit *unit, const ChipBinding *binding,
                                 const Kernel *kernel) {
  Symbols private_arrays = {0};
  kernel = without_private_arrays(unit->arena, kernel, &private_arrays);
  DeviceKernel own = {find_stages(unit->arena, kernel),
                      estimate_kernel(unit->arena, kernel, binding)};
  own.stages.private_arrays = private_arrays;
  const PairedLoop *paired = find_paired_loop(unit, kernel);
  own.estimate.code_bytes += paired ? paired_loop_bytes(paired) : 0;
  /* Software arithmetic has no pipeline to fill. */
  own.stages.is_jammed &= own.estimate.software.count == 0;
  own.estimate.code_bytes *= own.stages.is_jammed ? 2 : 1;
  DeviceProgram program = {.estimate = own.estimate,
                           .task_bytes = task_record_bytes(unit->arena, &own.stages)};
  program.room_alone = tile_bytes(unit, binding, &program);
  APPEND(unit->arena, program.kernels, own);
  return program;
}

static bool merge_programs(const Unit *unit, const ChipBinding *binding, DeviceProgram *program,
                           const DeviceProgram *other) {
  DeviceProgram both = *program;
  both.estimate = combined_estimate(unit->arena, &program->estimate, &other->estimate);
  if (other->task_bytes > both.task_bytes)
    both.task_bytes = other->task_bytes;
  if (other->room_alone < both.room_alone)
    both.room_alone = other->room_alone;
  long room = tile_bytes(unit, binding, &both);
  if (room < LEAST_TILE_BYTES || 100 * room < KEPT_PERCENT * both.room_alone)
    return false;
  *program = both;
  APPEND(unit->arena, program->kernels, other->kernels.items[0]);
  return true;
}

static DevicePrograms gather_programs(Unit *unit, const ChipBinding *binding) {
  DevicePrograms programs = {0};
  Kernels kernels = unit_kernels(unit);
  EACH (kernel, kernels) {
    const char *reason =
        (*kernel)->fallback_reason ? (*kernel)->fallback_reason : missing_feature(unit, *kernel);
    DeviceProgram alone = reason ? (DeviceProgram){0} : program_for(unit, binding, *kernel);
    reason = reason ? reason : exceeded_limit(unit, binding, &alone);
    if (reason) {
      fall_back_to_host(unit, *kernel, reason);
    } else if (!programs.count ||
               !merge_programs(unit, binding, &programs.items[programs.count - 1], &alone)) {
      alone.stem = format(unit->arena, programs.count ? "%s_device%d" : "%s_device", unit->stem,
                          programs.count + 1);
      APPEND(unit->arena, programs, alone);
    }
  }
  return programs;
}

static const char *device_text(const Unit *unit, const ChipBinding *binding,
                               const DeviceProgram *program) {
  Printer *printer = create_device_printer(unit);
  print_comment(printer, "Kernels of %s. Each %s runs this program.", unit->source,
                unit->machine->layers[0].name);
  print_line(printer, "%s", binding->setting);
  print_line(printer, "#ifndef ARENA_BYTES");
  print_line(printer,
             "#define ARENA_BYTES %ld /* what the code and the stack are estimated to leave */",
             arena_bytes(unit, binding, &program->estimate));
  print_line(printer, "#elif ARENA_BYTES < %ld && !defined ARENA_IS_PROBE",
             RECORD_BYTES(program->task_bytes) + LEAST_TILE_BYTES);
  print_line(printer, "#error the code and the stack leave too little local memory for tiles");
  print_line(printer, "#endif");
  print_blank(printer);
  print_line(printer, "#include \"acc2mncl_views.h\"");
  EACH (kernel, program->kernels)
    print_kernel_function(printer, &kernel->stages);
  print_blank(printer);
  print_line(printer, "static KernelFunction *const chip_kernels[] = {");
  EACH (kernel, program->kernels)
    print_line(printer, "acc2mncl_%s,", kernel->stages.kernel->name);
  print_line(printer, "};");
  print_blank(printer);
  print_line(printer, "#include \"%s\"", binding->device_header);
  print_line(printer, "#include \"acc2mncl_dispatcher.h\"");
  return printed_text(printer);
}

static void print_list(Printer *printer, const char *member, const char *type, Strings items) {
  if (items.count)
    print_line(printer, ".%s = (const %s[]){%s},", member, type,
               join(printer_arena(printer), items, ", "));
}

static void print_device_kernel(Printer *printer, const Unit *unit, const DeviceKernel *own,
                                int program, int index) {
  Arena *arena = unit->arena;
  const Stages *stages = &own->stages;
  const Kernel *kernel = stages->kernel;
  Strings accesses = {0}, taken = {0}, carried = {0}, arrays = {0};
  for (int o = 0; o < kernel->operands.count; o++) {
    const acc2mncl_access *access = &stages->accesses[o];
    APPEND(arena, accesses,
           format(arena, "{%u, %d, %d, %ld, %ld, %d}", access->stages, access->is_loaded,
                  access->swept, access->below, access->above,
                  wraps_in_code(kernel, &kernel->operands.items[o])));
  }
  EACH (parameter, kernel->parameters)
    APPEND(arena, taken, takes_parameter(arena, stages, *parameter) ? "1" : "0");
  EACH (array, stages->private_arrays)
    APPEND(arena, arrays, private_array_text(arena, kernel, *array));
  EACH (symbol, stages->carried)
    APPEND(arena, carried, format(arena, "%ld", type_size((*symbol)->type)));
  print_blank(printer);
  print_line(printer, "const acc2mncl_device_kernel %s = {", device_kernel_name(unit, kernel));
  print_line(printer, ".program = &program%d, .index = %d, .cycles = %ld,", program, index,
             own->estimate.cycles + 1);
  print_list(printer, "accesses", "acc2mncl_access", accesses);
  print_list(printer, "takes_parameter", "_Bool", taken);
  if (stages->loop)
    print_line(printer, ".has_sweep = 1, .carried_count = %d,", carried.count);
  print_list(printer, "carried_bytes", "long", carried);
  if (arrays.count)
    print_line(printer, ".private_count = %d,", arrays.count);
  print_list(printer, "private_arrays", "acc2mncl_private_array", arrays);
  print_line(printer, "};");
}

static const char *board_text(const Unit *unit, const ChipBinding *binding,
                              DevicePrograms programs) {
  Printer *printer = printer_create(unit->arena, NULL, NULL);
  print_comment(printer, "The device programs of %s, as the runtime sees them.", unit->source);
  print_line(printer, "#include \"%s\"", binding->board_header);
  EACH (program, programs) {
    int number = (int)(program - programs.items) + 1;
    print_blank(printer);
    print_line(printer, "ACC2MNCL_EMBED(image%d, %s);", number,
               quoted(unit->arena, format(unit->arena, "%s.elf", program->stem)));
    print_line(printer,
               "static const acc2mncl_program program%d = {&board, image%d, image%d_end, %ld};",
               number, number, number, program->task_bytes);
    EACH (kernel, program->kernels)
      print_device_kernel(printer, unit, kernel, number, (int)(kernel - program->kernels.items));
  }
  return printed_text(printer);
}

static void copy_header(Unit *unit, Output *output, const char *name) {
  const char *path = format(unit->arena, "%s/scratchpad/%s", output->header_directory, name);
  const char *text = read_file(unit->arena, path, NULL);
  if (text)
    APPEND(unit->arena, output->files,
           (OutputFile){.name = name, .text = text, .role = FILE_INCLUDED});
  else
    report_error(unit->diagnostics, (Position){unit->source, 1, 1}, "cannot read %s: %s", path,
                 strerror(errno));
}

void emit_scratchpad(Unit *unit, Output *output, const ChipBinding *binding) {
  Arena *arena = unit->arena;
  DevicePrograms programs = gather_programs(unit, binding);
  if (!programs.count)
    return;
  EACH (program, programs) {
    EACH (kernel, program->kernels)
      remark_on_placement(unit, &kernel->stages, &kernel->estimate,
                          tile_bytes(unit, binding, program));
    if (program > programs.items)
      add_remark(unit, program->kernels.items[0].stages.kernel->at,
                 "the code is large, so %s.c starts here; changing programs empties local memory",
                 program->stem);
    APPEND(arena, output->files,
           (OutputFile){format(arena, "%s.c", program->stem), device_text(unit, binding, program),
                        FILE_DEVICE_PROGRAM, binding->device_flags});
  }
  /* It only passes calls on, so optimising it would just slow the build. */
  OutputFile board = {format(arena, "%s_board.c", unit->stem), board_text(unit, binding, programs),
                      FILE_GENERATED, binding->board_flags};
  APPEND(arena, board.flags, "-O0");
  APPEND(arena, output->files, board);
  const char *const headers[] = {
      "acc2mncl_commands.h", "acc2mncl_views.h",     "acc2mncl_pairs.h",   "acc2mncl_dispatcher.h",
      "acc2mncl_program.h",  binding->device_header, binding->board_header};
  for (int index = 0; index < COUNT_OF(headers); index++)
    copy_header(unit, output, headers[index]);
}

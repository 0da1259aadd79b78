/* A core's 32 KiB hold its program's variables and its stack. They hold its code too, but only a
   cross compiler can tell how large that is. */
#include "runtime/emulators/epiphany/core.h"

#include "epiphany/e-lib.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

enum { PROGRAM_START = 0x100, STACK_START = 0x7FF0, BANK_BYTES = 8 << 10 };

e_chiptype_t chip_type(void) {
  return mesh.side == MAX_SIDE ? E_E64G401 : E_E16G301;
}

unsigned core_id(unsigned row, unsigned column) {
  return (FIRST_ROW + row) << COLUMN_BITS | (FIRST_COLUMN + column);
}

static void run_main(Processor *processor) {
  const Core *self = (Core *)processor;
  self->image->main(0, NULL);
  enter_core_call("the return from main");
  for (int channel = 0; channel < DMA_CHANNELS; channel++)
    if (self->channels[channel])
      fault("missing wait: DMA channel %d is still busy", channel);
}

static void fill_in_configuration(const Core *core) {
  const Group *group = &core->group;
  e_group_config_t *place = dlsym(core->image->handle, "e_group_config");
  e_emem_config_t *window = dlsym(core->image->handle, "e_emem_config");
  if (!place || !window)
    return;
  *place = (e_group_config_t){.objtype = E_EPI_GROUP,
                              .chiptype = chip_type(),
                              .group_id = core_id(group->row, group->column),
                              .group_row = FIRST_ROW + group->row,
                              .group_col = FIRST_COLUMN + group->column,
                              .group_rows = group->rows,
                              .group_cols = group->columns,
                              .core_row = core->row,
                              .core_col = core->column};
  *window = (e_emem_config_t){E_EXT_MEM, (uintptr_t)mesh.window};
}

void load_core(const char *path, const Group *group, unsigned row, unsigned column) {
  Core *core = core_in_group(group, row, column);
  reset_core(core);
  *core = (Core){.image = load_image(path), .group = *group, .row = row, .column = column};
  long room = STACK_START - PROGRAM_START, taken = core->image->static_bytes;
  if (taken >= room)
    fault("overflow: the variables of the Epiphany program take %ld bytes, and a core has %ld for "
          "them, its code and its stack",
          taken, room);
  core->processor = (Processor){.chip = &mesh.chip,
                                .image = core->image,
                                .stack_limit = room - taken,
                                .other_local_bytes = PROGRAM_START + taken,
                                .body = run_main};
  snprintf(core->processor.name, sizeof core->processor.name, "Epiphany core (%u,%u)", row, column);
  fill_in_configuration(core);
}

void start_core(Core *core) {
  if (!core->image)
    fault("e_start: the core has no program loaded");
  if (is_running(&core->processor))
    fault("e_start: %s is still running", core->processor.name);
  start_processor(&core->processor);
}

void reset_core(Core *core) {
  stop_processor(&core->processor);
  for (int channel = 0; channel < DMA_CHANNELS; channel++)
    discard_transfers(&core->channels[channel]);
  clear_node(&core->node);
  unload_image(core->image);
  core->image = NULL;
}

Block sram_block(const Core *core, long address, long bytes) {
  if (!core->image)
    fault("the host uses a core's memory before loading it, which will clear it");
  /* The first bank starts with the start-up code, so nothing in it has a fixed address. */
  char section[32];
  snprintf(section, sizeof section, ".data_bank%ld", address / BANK_BYTES);
  Block bank = find_section(core->image, section);
  if (address < BANK_BYTES || address % BANK_BYTES + bytes > bank.run)
    fault("overflow: %ld bytes at 0x%lx are outside the sections .data_bank1 to .data_bank3 of %s",
          bytes, address, core->processor.name);
  return contiguous_block(bank.start + address % BANK_BYTES, bytes);
}

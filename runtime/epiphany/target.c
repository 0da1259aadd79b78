/* The epiphany target. Its calls to e-hal are in acc2mncl_epiphany_board.h. */
#include "epiphany/e-hal.h"
#include "runtime/scratchpad/scratchpad.h"

#include <string.h>

static const Machine *open_epiphany(const char *name) {
  bool is_large = strcmp(name, epiphany64_chip.machine.name) == 0;
  acc2mncl_emulate_epiphany(is_large ? 8 : 4);
  return scratchpad_open(is_large ? &epiphany64_chip : &epiphany_chip);
}

__attribute__((visibility("default"))) const acc2mncl_target acc2mncl_epiphany_target =
    SCRATCHPAD_TARGET(open_epiphany);

/* The mppa target. Its calls to Kalray's libraries are in acc2mncl_mppa_board.h. */
#include "mppa/mppa_power.h"
#include "runtime/scratchpad/scratchpad.h"

#include <string.h>

static const Machine *open_mppa(const char *name) {
  bool is_bostan = strcmp(name, bostan_chip.machine.name) == 0;
  acc2mncl_emulate_mppa(is_bostan ? ACC2MNCL_BOSTAN : ACC2MNCL_COOLIDGE);
  return scratchpad_open(is_bostan ? &bostan_chip : &coolidge_chip);
}

__attribute__((visibility("default"))) const acc2mncl_target acc2mncl_mppa_target =
    SCRATCHPAD_TARGET(open_mppa);

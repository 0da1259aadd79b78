#include "runtime/layout/machine.h"

#include <string.h>

long pes_from_layer(const Machine *machine, int layer) {
  long count = 1;
  for (; layer < machine->layer_count; layer++)
    count *= machine->layers[layer].fan_out;
  return count;
}

int layer_of_clause(const Machine *machine, const char *clause) {
  for (int layer = 0; layer < machine->layer_count; layer++)
    if (machine->layers[layer].clause && !strcmp(machine->layers[layer].clause, clause))
      return layer;
  return -1;
}

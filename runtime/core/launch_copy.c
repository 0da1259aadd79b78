/* A copy is one allocation: the header, then locations, operands, dimensions and arguments. */
#include "runtime/core/launch_copy.h"

#include "runtime/core/services.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ARGUMENT_ALIGNMENT = 64 };

static void *append(char **end, const void *source, size_t bytes) {
  char *start = *end;
  if (bytes)
    memcpy(start, source, bytes);
  *end += bytes;
  return start;
}

LaunchCopy *copy_launch(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  size_t bytes = sizeof(LaunchCopy) + ARGUMENT_ALIGNMENT + call->kernel->argument_bytes;
  for (int o = 0; o < call->operand_count; o++)
    bytes += sizeof(Location) + sizeof(acc2mncl_operand) +
             call->operands[o].rank * sizeof(acc2mncl_dimension);
  LaunchCopy *copy = allocate(bytes);
  copy->launch = (Launch){&copy->call, copy->locations, launch->partials};
  copy->call = *call;
  char *end = (char *)copy->locations;
  append(&end, launch->locations, call->operand_count * sizeof(Location));
  acc2mncl_operand *operands = append(&end, call->operands, call->operand_count * sizeof *operands);
  copy->call.operands = operands;
  for (int o = 0; o < call->operand_count; o++) {
    operands[o].dimensions =
        append(&end, operands[o].dimensions, operands[o].rank * sizeof(acc2mncl_dimension));
    if (copy->locations[o].buffer)
      hold_buffer(copy->locations[o].buffer);
  }
  end += -(uintptr_t)end % ARGUMENT_ALIGNMENT;
  copy->call.arguments = append(&end, call->arguments, call->kernel->argument_bytes);
  return copy;
}

void free_launch_copy(LaunchCopy *copy) {
  for (int o = 0; o < copy->call.operand_count; o++)
    if (copy->locations[o].buffer)
      drop_buffer(copy->locations[o].buffer);
  free(copy);
}

/* The cpu target has no device files: each kernel's host function is its device code. */
#include "backends/backend.h"
#include "runtime/layout/cpu_machine.h"

static const Machine *const machines[] = {&cpu_machine, NULL};

const Backend cpu_backend = {.name = "cpu", .machines = machines};

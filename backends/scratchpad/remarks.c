/* The runtime places data when it sees the sizes. Where they are constant, the remarks say what it
   will choose for this kernel alone. */
#include "backends/scratchpad/remarks.h"

#include "backends/scratchpad/paired_loop.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "runtime/layout/local_memory.h"

static bool is_untiled(const Operand *operand) {
  bool is_irregular = false;
  EACH (dimension, operand->dimensions)
    is_irregular |= dimension->kind == DIMENSION_IRREGULAR;
  return is_irregular || operand->flags & OPERAND_ATOMIC ||
         (operand->flags & OPERAND_WRITTEN && !(operand->flags & OPERAND_OWNED));
}

static bool constant_width(const Expr *least, const Expr *greatest, long *width) {
  long low, high;
  if (!is_constant(least, &low) || !is_constant(greatest, &high))
    return false;
  *width = high - low + 1;
  return true;
}

static bool describe_array(const Operand *operand, LocalArray *array) {
  array->fixed_bytes = (double)type_size(operand->element);
  EACH (dimension, operand->dimensions) {
    long width, below, above;
    if (dimension->kind == DIMENSION_WHOLE &&
        constant_width(dimension->lower, dimension->upper, &width)) {
      array->fixed_bytes *= (double)width;
    } else if (dimension->kind == DIMENSION_FOLLOWS && is_constant(dimension->below, &below) &&
               is_constant(dimension->above, &above)) {
      array->follows[dimension->axis] = true;
      array->halo[dimension->axis] = below + above;
    } else {
      return false;
    }
  }
  return true;
}

/* Fortran writes the fastest dimension first. */
static const char *join_dimensions(const Unit *unit, Strings parts, const char *separator) {
  Strings ordered = {0};
  for (int d = 0; d < parts.count; d++)
    APPEND(unit->arena, ordered,
           parts.items[unit->language == LANGUAGE_FORTRAN ? parts.count - 1 - d : d]);
  return join(unit->arena, ordered, separator);
}

static const char *shape_text(const Unit *unit, int rank, const long *widths) {
  Strings parts = {0};
  for (int d = 0; d < rank; d++)
    APPEND(unit->arena, parts, format(unit->arena, "%ld", widths[d]));
  return join_dimensions(unit, parts, " x ");
}

static void remark_on_blocks(Unit *unit, const Stages *stages, long arena_bytes) {
  const Kernel *kernel = stages->kernel;
  const char *unit_name = unit->machine->layers[0].name;
  const char *otherwise =
      stages->loop ? "swept"
                   : "streamed in double-buffered tiles, or in chains with the launches next to it";
  DivisionRequest request = {.rank = kernel->axes.count};
  LocalArray *arrays = arena_allocate(unit->arena, kernel->operands.count * sizeof *arrays);
  bool is_known = true, can_reside = !(kernel->needs & NEEDS_ORDER);
  for (int axis = 0; axis < request.rank; axis++)
    is_known &= constant_width(kernel->axes.items[axis].range.least,
                               kernel->axes.items[axis].range.greatest, &request.extents[axis]);
  for (int o = 0; o < kernel->operands.count; o++) {
    can_reside &= !is_untiled(&kernel->operands.items[o]);
    is_known &= describe_array(&kernel->operands.items[o], &arrays[o]);
  }
  if (!can_reside || !is_known) {
    add_remark(unit, kernel->at, "%s: %s %ld bytes a %s%s%s", kernel->name,
               can_reside ? "resident if its blocks fit in" : "streamed through", arena_bytes,
               unit_name, can_reside ? ", else " : "", can_reside ? otherwise : "");
    return;
  }
  Division division = divide_among_units(chip_of(unit->machine), &request);
  double bytes = local_bytes_needed(
      &(LocalDemand){.array_count = kernel->operands.count, .arrays = arrays}, &division, 0);
  add_remark(unit, kernel->at,
             "%s: divided %s over %ss; blocks of %s take %.0f of %ld bytes a %s, so it is %s",
             kernel->name, shape_text(unit, request.rank, division.used), unit_name,
             shape_text(unit, request.rank, division.block), bytes, arena_bytes, unit_name,
             bytes <= (double)arena_bytes ? "resident" : otherwise);
  APPEND(unit->arena, unit->layouts,
         (KernelLayout){kernel,
                        division,
                        {0, 1, 2, 3, 4, 5},
                        (long)bytes,
                        arena_bytes,
                        bytes > (double)arena_bytes});
}

static void remark_on_halo(Unit *unit, const Kernel *kernel, const Operand *operand) {
  Arena *arena = unit->arena;
  Strings widths = {0};
  bool has_halo = false;
  EACH (dimension, operand->dimensions) {
    bool follows = dimension->kind == DIMENSION_FOLLOWS;
    has_halo |=
        follows && !(equals_constant(dimension->below, 0) && equals_constant(dimension->above, 0));
    APPEND(arena, widths,
           !follows ? "0"
                    : format(arena, "%s:%s%s", describe_expr(arena, dimension->below),
                             describe_expr(arena, dimension->above),
                             dimension->period ? " periodic" : ""));
  }
  const char *shadow = unit->language == LANGUAGE_FORTRAN
                           ? format(arena, "(%s)", join_dimensions(unit, widths, ", "))
                           : format(arena, "[%s]", join_dimensions(unit, widths, "]["));
  if (has_halo)
    add_remark(unit, kernel->at,
               "%s: halo %s%s, %s corners; pushed between neighbours when resident and stale",
               kernel->name, operand->pointer->name, shadow,
               operand->flags & OPERAND_DIAGONAL ? "with" : "without");
}

static void remark_on_operand(Unit *unit, const Stages *stages, int index) {
  const Kernel *kernel = stages->kernel;
  const Operand *operand = &kernel->operands.items[index];
  const char *name = operand->pointer->name;
  if (is_untiled(operand))
    add_remark(unit, kernel->at, "%s: '%s' cannot be tiled, so it is %s", kernel->name, name,
               !unit->machine->addresses_global_memory ? "copied whole"
               : operand->flags & OPERAND_WRITTEN
                   ? "accessed directly in global memory"
                   : "copied whole if small, else read directly from global memory");
  else if (stages->accesses[index].swept >= 0)
    add_remark(
        unit, kernel->at,
        "%s: a sweep passes '%s' in chunks of loop %s, shared between the %ss that need them",
        kernel->name, name, stages->loop->loop.range.counter->name, unit->machine->layers[0].name);
  else
    remark_on_halo(unit, kernel, operand);
}

void remark_on_placement(Unit *unit, const Stages *stages, const KernelEstimate *estimate,
                         long arena_bytes) {
  const Kernel *kernel = stages->kernel;
  if (kernel->axes.count)
    remark_on_blocks(unit, stages, arena_bytes);
  for (int o = 0; o < kernel->operands.count; o++)
    remark_on_operand(unit, stages, o);
  if (find_paired_loop(unit, kernel))
    add_remark(unit, kernel->at, "%s: the inner loop is unrolled, with 8-byte loads and stores",
               kernel->name);
  if (stages->is_jammed)
    add_remark(unit, kernel->at, "%s: a sweep runs %d iterations side by side", kernel->name,
               JAMMED_LANES);
  EACH (use, estimate->software)
    add_remark(unit, use->at.file ? use->at : kernel->at,
               "%s: %s is done in software, at about %d cycles each (modelled)", kernel->name,
               use->name, use->routine->cycles);
}

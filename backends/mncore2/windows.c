/* Accesses to operands. A read at a small constant offset uses the halo of the window on the
   iteration's own cells; any other subscript has a window of its own. Two windows on one array may
   hold the same cell, so a phase ends between a store to one and an access to the other. */
#include "backends/mncore2/lowering.h"

#include "ir/walk.h"

#include <stdlib.h>

/* Tiles overlap by their halos, which may take half of a tile with one cell a PE. */
enum { PARTS_PER_HALO_CELL = 4 };

static const Operand *operand_of(const Lowering *lowering, const Window *window) {
  return &lowering->schedule->kernel->operands.items[window->operand];
}

static Window *window_for(Lowering *lowering, Place place, const Choice *choice, bool may_use_halo,
                          long *offsets) {
  Arena *arena = lowering->arena;
  Window *window = NEW(arena, Window, .operand = place.operand, choice->offset, place.type);
  const Operand *operand = operand_of(lowering, window);
  window->name = format(arena, "%s%s", operand->pointer->name, place.suffix);
  EACH (dimension, operand->dimensions) {
    Expr *subscript = choice->subscripts.items[dimension - operand->dimensions.items];
    long offset;
    if (dimension->kind == DIMENSION_FOLLOWS) {
      window->axes |= 1U << dimension->axis;
      if (may_use_halo && is_constant(subscript, &offset) &&
          labs(offset) <=
              lowering->schedule->division->parts[dimension->axis] / PARTS_PER_HALO_CELL) {
        offsets[dimension->axis] = offset;
        subscript = new_integer(arena, 0);
      }
    }
    APPEND(arena, window->places, subscript);
  }
  return window;
}

static bool same_window(const Window *first, const Window *second) {
  bool is_same = first->operand == second->operand && first->offset == second->offset;
  for (int d = 0; is_same && d < first->places.count; d++)
    is_same = same_expr(first->places.items[d], second->places.items[d]);
  return is_same;
}

static bool are_apart(const Lowering *lowering, const Window *first, const Window *second) {
  const Operand *operand = operand_of(lowering, first);
  if (first->operand != second->operand)
    return operand->pointer != operand_of(lowering, second)->pointer;
  for (int d = 0; d < first->places.count; d++) {
    long one, other;
    if (operand->dimensions.items[d].kind != DIMENSION_FOLLOWS &&
        is_constant(first->places.items[d], &one) && is_constant(second->places.items[d], &other) &&
        one != other)
      return true;
  }
  return first->offset != second->offset;
}

static void wait_for_stores(Lowering *lowering, const Window *window) {
  bool must_wait = false;
  EACH (index, lowering->stored_windows) {
    const Window *stored = lowering->schedule->windows.items[*index];
    must_wait |= !same_window(stored, window) && !are_apart(lowering, stored, window);
  }
  if (must_wait)
    end_phase(lowering);
}

static Expr *cell_of(Lowering *lowering, Window *window, const long *offsets) {
  Arena *arena = lowering->arena;
  Schedule *schedule = lowering->schedule;
  int index = 0;
  while (index < schedule->windows.count && !same_window(schedule->windows.items[index], window))
    index++;
  if (index == schedule->windows.count)
    APPEND(arena, schedule->windows, window);
  schedule->may_be_inexact |= is_integer(window->type) && window->type->kind >= TYPE_LONG;
  Expr *cell = NEW(arena, Expr, EXPR_ACCESS, basic_type(TYPE_DOUBLE), .access.operand = index);
  for (int axis = 0; axis < schedule->division->rank; axis++)
    APPEND(arena, cell->access.subscripts, new_integer(arena, offsets[axis]));
  return cell;
}

Value read_cell(Lowering *lowering, Place place, const Choice *choice) {
  long offsets[MAX_AXES] = {0};
  Window *window = window_for(lowering, place, choice, true, offsets);
  wait_for_stores(lowering, window);
  if (window->axes || !lowering->schedule->kernel->axes.count)
    return pe_value(place.type, cell_of(lowering, window, offsets));
  return host_result(lowering, (Step){STEP_READ, .window = window}, window->name, place.type);
}

void write_cell(Lowering *lowering, Place place, const Choice *choice, Value value) {
  Arena *arena = lowering->arena;
  long offsets[MAX_AXES] = {0};
  Window *window = window_for(lowering, place, choice, false, offsets);
  if (window->axes != (1U << lowering->schedule->kernel->axes.count) - 1)
    give_up(lowering, "several iterations may store to one element of '%s'",
            operand_of(lowering, window)->pointer->name);
  wait_for_stores(lowering, window);
  Expr *cell = cell_of(lowering, window, offsets);
  Value mask =
      both(lowering, inside_mask(lowering), both(lowering, lowering->active, choice->when));
  add_store(lowering, cell, select_on_pe(lowering, mask, on_pe(lowering, value), cell));
  APPEND(arena, lowering->stored_windows, cell->access.operand);
}

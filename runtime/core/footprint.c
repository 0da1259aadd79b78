/* Footprints, and the checks that the compiler left to the launch. */
#include "runtime/core/footprint.h"

#include <stdlib.h>
#include <string.h>

static char *argument_of(const acc2mncl_call *call, int parameter) {
  return (char *)call->arguments + call->kernel->parameters[parameter].offset;
}

uintptr_t pointer_argument(const acc2mncl_call *call, int parameter) {
  uintptr_t value;
  memcpy(&value, argument_of(call, parameter), sizeof value);
  return value;
}

void set_pointer_argument(acc2mncl_call *call, int parameter, uintptr_t value) {
  memcpy(argument_of(call, parameter), &value, sizeof value);
}

bool may_touch_anything(const acc2mncl_call *call) {
  return call->breaks_assumption ||
         call->kernel->needs &
             (ACC2MNCL_NEEDS_POINTERS | ACC2MNCL_NEEDS_HOST_CALL | ACC2MNCL_NEEDS_EXTERNAL_ROUTINE);
}

bool is_unbounded(const acc2mncl_dimension *dimension) {
  return dimension->axis == ACC2MNCL_IRREGULAR && dimension->extent == 0;
}

long lowest_subscript(const acc2mncl_dimension *dimension) {
  return dimension->axis == ACC2MNCL_IRREGULAR ? 0 : dimension->lower;
}

long highest_subscript(const acc2mncl_dimension *dimension) {
  return dimension->axis == ACC2MNCL_IRREGULAR ? dimension->extent - 1 : dimension->upper;
}

bool has_footprint(const acc2mncl_call *call, const acc2mncl_operand *operand) {
  for (int d = 0; d < operand->rank; d++)
    if (is_unbounded(&operand->dimensions[d]))
      return false;
  return !call->breaks_assumption;
}

Interval footprint_of(const acc2mncl_call *call, const acc2mncl_operand *operand) {
  uintptr_t origin = pointer_argument(call, operand->parameter);
  Interval bytes = {origin, origin + operand->element_bytes};
  for (int d = 0; d < operand->rank; d++) {
    const acc2mncl_dimension *dimension = &operand->dimensions[d];
    uintptr_t low = lowest_subscript(dimension), high = highest_subscript(dimension);
    if (lowest_subscript(dimension) > highest_subscript(dimension))
      return (Interval){0};
    bytes.first += (dimension->stride < 0 ? high : low) * dimension->stride;
    bytes.end += (dimension->stride < 0 ? low : high) * dimension->stride;
  }
  return bytes;
}

static bool have_same_strides(const acc2mncl_operand *a, const acc2mncl_operand *b) {
  if (a->rank != b->rank || a->element_bytes != b->element_bytes)
    return false;
  for (int d = 0; d < a->rank; d++)
    if (a->dimensions[d].stride != b->dimensions[d].stride)
      return false;
  return true;
}

bool are_same_cells(const acc2mncl_call *call, const acc2mncl_operand *a,
                    const acc2mncl_operand *b) {
  if (pointer_argument(call, a->parameter) != pointer_argument(call, b->parameter) ||
      !have_same_strides(a, b))
    return false;
  unsigned followed = 0;
  for (int d = 0; d < a->rank; d++) {
    const acc2mncl_dimension *x = &a->dimensions[d], *y = &b->dimensions[d];
    if (x->axis < 0 || x->axis != y->axis || x->shift != y->shift || x->below || x->above ||
        y->below || y->above || x->period || y->period)
      return false;
    followed |= 1U << x->axis;
  }
  return followed == (1U << call->kernel->axis_count) - 1;
}

bool has_distinct_operands(const acc2mncl_call *call, const Interval *touched) {
  for (int w = 0; w < call->operand_count; w++)
    for (int o = 0; call->operands[w].flags & ACC2MNCL_WRITTEN && o < call->operand_count; o++)
      if (o != w && intervals_overlap(touched[w], touched[o]))
        return false;
  return !call->breaks_assumption;
}

/* How far apart two subscripts of a dimension can be, over all of the pointer's operands. */
static long subscript_spread(const acc2mncl_call *call, const acc2mncl_operand *operand, int d) {
  long low = lowest_subscript(&operand->dimensions[d]),
       high = highest_subscript(&operand->dimensions[d]);
  for (const acc2mncl_operand *other = call->operands; other < call->operands + call->operand_count;
       other++) {
    if (other->parameter != operand->parameter || !have_same_strides(operand, other))
      continue;
    if (lowest_subscript(&other->dimensions[d]) < low)
      low = lowest_subscript(&other->dimensions[d]);
    if (highest_subscript(&other->dimensions[d]) > high)
      high = highest_subscript(&other->dimensions[d]);
  }
  return high - low;
}

/* Whether different subscripts always mean different cells: each stride clears all finer ones. */
static bool has_distinct_cells(const acc2mncl_call *call, const acc2mncl_operand *operand) {
  long spreads[ACC2MNCL_MAX_RANK];
  for (int d = 0; d < operand->rank; d++)
    spreads[d] = subscript_spread(call, operand, d);
  for (int d = 0; d < operand->rank; d++) {
    long stride = labs(operand->dimensions[d].stride), reach = operand->element_bytes;
    if (spreads[d] == 0)
      continue;
    for (int finer = 0; finer < operand->rank; finer++) {
      long finer_stride = labs(operand->dimensions[finer].stride);
      if (finer == d || finer_stride > stride)
        continue;
      if (is_unbounded(&operand->dimensions[finer]))
        return false;
      reach += spreads[finer] * finer_stride;
    }
    if (reach > stride)
      return false;
  }
  return true;
}

bool speculation_holds(const acc2mncl_call *call, const Interval *touched) {
  if (call->breaks_assumption)
    return false;
  for (int w = 0; w < call->operand_count; w++) {
    const acc2mncl_operand *written = &call->operands[w];
    if (!(written->flags & ACC2MNCL_WRITTEN))
      continue;
    if (!has_distinct_cells(call, written))
      return false;
    for (int o = 0; o < call->operand_count; o++)
      if (call->operands[o].parameter != written->parameter &&
          intervals_overlap(touched[w], touched[o]) &&
          !are_same_cells(call, written, &call->operands[o]))
        return false;
  }
  return true;
}

#include "runtime/mncore/trade.h"

static bool same_box(const Box *first, const Box *second) {
  return box_contains(first, second) && box_contains(second, first);
}

void catch_up(Resident *resident) {
  copy_block(&resident->window, &resident->twin->window);
  resident->is_behind = false;
}

static void settle(Resident *resident) {
  if (resident->is_behind)
    catch_up(resident);
  else if (resident->twin->is_behind)
    catch_up(resident->twin);
}

void part_twins(Resident *resident) {
  if (!resident->twin)
    return;
  settle(resident);
  resident->twin->twin = NULL;
  resident->twin = NULL;
}

void before_twin_changes(Resident *resident, const Box *box, bool overwrites) {
  if (!resident->twin || !box_contains(&resident->traded, box))
    part_twins(resident);
  else if (resident->is_behind && overwrites && same_box(box, &resident->traded))
    resident->is_behind = false;
  else
    settle(resident);
}

void pair_if_useful(Resident *target, Resident *source, const Box *box) {
  const Layout *layout = &target->window.layout, *other = &source->window.layout;
  if (source->has_been_read || !same_box(&source->overwritten, box) || source->twin ||
      target->twin || source->window.buffer == target->window.buffer ||
      !same_owners(layout, other) || !same_padding(layout, other) ||
      !same_box(&target->owned, &source->owned))
    return;
  BoxSet rim = box_difference(&source->owned, box);
  for (int b = 0; b < rim.count; b++)
    give_up_cells(source, &rim.boxes[b]);
  if (rim.count)
    copy_block(&source->window, &target->window);
  clear_boxes(&rim);
  target->twin = source;
  source->twin = target;
  target->traded = source->traded = *box;
}

bool trade_blocks(Resident *target, Resident *source, const Box *box) {
  if (target->twin != source || !same_box(box, &source->traded))
    return false;
  PeBlock *block = target->window.block;
  target->window.block = source->window.block;
  source->window.block = block;
  source->is_behind = true;
  source->halos.fresh_pes = (Box){0};
  source->fringe = (Box){0};
  return true;
}

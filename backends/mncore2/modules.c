/* Kernels over arrays of one shape form a family, with one block size and shared persistent arrays,
   so that data can stay in the PEs from one to the next. */
#include "backends/mncore2/modules.h"

#include "backends/mncore/clauses.h"
#include "backends/mncore/plan.h"
#include "runtime/layout/mncore2.h"

#include <string.h>

enum {
  /* The rest of a PE's memory, and its registers, are for values in flight. */
  PERSISTENT_WORDS = 3584,
  MOST_ARGUMENTS = MNCORE2_SLOT_LIMIT / MNCORE2_SLOT_STEP - 1,
  MOST_BATCHED_TRIPS = 32,
  MASK_OPERATIONS = 8, /* for a cell's counters and its `inside` */
};

long block_cells(const Division *division) {
  long cells = 1;
  for (int axis = 0; axis < division->rank; axis++)
    cells *= division->block[axis];
  return cells;
}

long array_width(const PeArray *array, int axis, bool with_halo) {
  if (!(array->axes & 1U << axis))
    return 1;
  return array->division->block[axis] +
         (with_halo ? array->halo.below[axis] + array->halo.above[axis] : 0);
}

long array_words(const PeArray *array, bool with_halo) {
  long words = 1;
  for (int axis = 0; axis < array->division->rank; axis++)
    words *= array_width(array, axis, with_halo);
  return words;
}

int part_words(const PeArray *array) {
  long words = array_words(array, false);
  return words == 1 ? 1 : words <= MNCORE2_LARGEST_PART / 2 ? 4 : MNCORE2_LARGEST_PART;
}

int array_index(const Module *module, const PeArray *array) {
  int index = 0;
  while (module->arrays.items[index] != array)
    index++;
  return index;
}

long kept_words(const Module *module) {
  long most = 0;
  EACH (schedule, module->schedules) {
    long words = (*schedule)->kept.count * block_cells((*schedule)->division);
    most = words > most ? words : most;
  }
  return most;
}

long axis_stride(const Division *division, int axis) {
  long stride = 1;
  while (++axis < division->rank)
    stride *= division->parts[axis];
  return stride;
}

Halo margin_of(const Schedule *schedule) {
  Halo margin = {0};
  EACH (phase, schedule->phases)
    EACH (use, (*phase)->uses)
      widen_halo(&margin, &use->halo);
  return margin;
}

static long launch_operations(const Schedule *schedule, const Phase *phase) {
  return block_cells(schedule->division) * (phase->operations + MASK_OPERATIONS);
}

long batched_trips(const Schedule *schedule, const Phase *phase) {
  long scalars = phase->scalars.count + MNCORE2_SCALARS_PER_AXIS * schedule->division->rank;
  long operations =
      launch_operations(schedule, phase) + scalars + MASK_OPERATIONS * schedule->division->rank;
  long trips = phase->can_batch ? MOST_BATCHED_TRIPS : 1;
  while (trips > 1 && (trips * scalars > MNCORE2_MOST_SCALARS ||
                       trips * operations > MNCORE2_UNROLLED_OPERATIONS))
    trips /= 2;
  return trips;
}

/* The cells that a tile should have along an axis, or 0 if that is not known. */
static long wanted_extent(const Unit *unit, const Clauses *clauses, const Kernel *kernel,
                          int axis) {
  const Range *range = &kernel->axes.items[axis].range;
  long least, greatest, whole = 0, halo = 0;
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions) {
      long below = 0, above = 0;
      if (dimension->kind != DIMENSION_FOLLOWS || dimension->axis != axis)
        continue;
      if (known_value(unit, dimension->below, &below) &&
          known_value(unit, dimension->above, &above) && below + above > halo)
        halo = below + above;
      long extent =
          array_extent(unit, clauses, operand, (int)(dimension - operand->dimensions.items));
      extent += extent && dimension->period ? below + above : 0;
      whole = extent > whole ? extent : whole;
    }
  if (kernel->axes.items[axis].is_pinned)
    return 1 + halo;
  if (!known_value(unit, range->least, &least) || !known_value(unit, range->greatest, &greatest))
    return whole;
  long used = greatest < least ? 1 : greatest - least + 1 + halo;
  return 2 * used > whole && used <= whole + halo && whole ? whole : used;
}

static Schedule *outline_schedule(const Unit *unit, const Clauses *clauses, Kernel *kernel) {
  /* By rank, for sizes that only a launch knows. */
  static const long guesses[MAX_AXES + 1] = {1, 65536, 512, 64, 16, 8, 8};
  Schedule *schedule = NEW(unit->arena, Schedule, kernel, .has_known_size = true);
  DivisionRequest request = {kernel->axes.count ? kernel->axes.count : 1, .extents = {1}};
  long widest = 1L << 60 / request.rank; /* so that a block's cells can be counted */
  for (int axis = 0; axis < kernel->axes.count; axis++) {
    long extent = wanted_extent(unit, clauses, kernel, axis);
    schedule->has_known_size &= extent > 0;
    request.extents[axis] = extent <= 0 ? guesses[request.rank] : extent > widest ? widest : extent;
  }
  Division division = divide(unit->machine, &request);
  schedule->division = arena_copy(unit->arena, &division, sizeof division);
  return schedule;
}

static bool halve_block(Division *division) {
  long *widest = division->block;
  for (int axis = 1; axis < division->rank; axis++)
    widest = division->block[axis] > *widest ? &division->block[axis] : widest;
  bool can_shrink = *widest > 1;
  *widest = ceiling_divide(*widest, 2);
  return can_shrink;
}

static bool has_array(const Schedule *schedule, const PeArray *array) {
  EACH (window, schedule->windows)
    if ((*window)->array == array)
      return true;
  return false;
}

/* Sharing goes by name, which is safe because the runtime knows what each array holds. */
static PeArray *array_for(Arena *arena, Schedules family, const Schedule *schedule,
                          const Window *window) {
  EACH (relative, family)
    EACH (other, (*relative)->windows) {
      PeArray *array = (*other)->array;
      if (array && array->axes == window->axes && strcmp(array->name, window->name) == 0 &&
          !has_array(schedule, array))
        return array;
    }
  return NEW(arena, PeArray, window->name, schedule->division, .axes = window->axes);
}

static void give_arrays(Arena *arena, Schedules family, const Schedule *schedule) {
  EACH (phase, schedule->phases)
    EACH (use, (*phase)->uses) {
      Window *window = schedule->windows.items[use->window];
      if (!window->array)
        window->array = array_for(arena, family, schedule, window);
      widen_halo(&window->array->halo, &use->halo);
    }
}

static Module with_schedule(Arena *arena, const Module *module, Schedule *added) {
  Module larger = {.stem = module->stem};
  EACH (schedule, module->schedules)
    APPEND(arena, larger.schedules, *schedule);
  APPEND(arena, larger.schedules, added);
  EACH (array, module->arrays)
    APPEND(arena, larger.arrays, *array);
  EACH (window, added->windows) {
    bool is_new = (*window)->array;
    EACH (array, module->arrays)
      is_new &= *array != (*window)->array;
    if (is_new)
      APPEND(arena, larger.arrays, (*window)->array);
  }
  return larger;
}

static bool fits_one_file(const Module *module) {
  enum { EXCHANGE_ARGUMENTS = 1, COMMON_ARGUMENTS = 2 };
  long used[2] = {0}, arguments = 0;
  bool fits = place_persistent_array(used, kept_words(module));
  EACH (array, module->arrays) {
    fits &= place_persistent_array(used, array_words(*array, true));
    arguments +=
        EXCHANGE_ARGUMENTS + 2 * (COMMON_ARGUMENTS + ceiling_divide(part_words(*array), 4));
  }
  EACH (schedule, module->schedules)
    EACH (phase, (*schedule)->phases)
      arguments += COMMON_ARGUMENTS * (1 + (*phase)->can_batch) + (*phase)->tallies.count;
  return fits && used[0] + used[1] <= PERSISTENT_WORDS && arguments <= MOST_ARGUMENTS;
}

static bool can_unroll_exchange(const PeArray *array) {
  long hops = 1;
  for (int axis = 0; axis < array->division->rank; axis++) {
    long own = axis_stride(array->division, axis) >> MNCORE2_LONGEST_SHIFT_BITS;
    hops = (array->halo.below[axis] || array->halo.above[axis]) && own > hops ? own : hops;
  }
  return (array_words(array, true) - array_words(array, false)) * (hops + 2) <=
         MNCORE2_UNROLLED_OPERATIONS;
}

static bool fits(Arena *arena, Schedule *schedule) {
  Module alone = with_schedule(arena, &(Module){0}, schedule);
  long cells = block_cells(schedule->division);
  bool does_fit = fits_one_file(&alone);
  EACH (phase, schedule->phases)
    does_fit &=
        (*phase)->scalars.count + MNCORE2_SCALARS_PER_AXIS * MAX_AXES <= MNCORE2_MOST_SCALARS &&
        (cells == 1 || launch_operations(schedule, *phase) <= MNCORE2_UNROLLED_OPERATIONS);
  EACH (array, alone.arrays)
    does_fit &= can_unroll_exchange(*array);
  return does_fit;
}

static bool same_blocks(const Division *first, const Division *second) {
  return first->rank == second->rank && !memcmp(first->parts, second->parts, sizeof first->parts) &&
         !memcmp(first->block, second->block, sizeof first->block);
}

static bool shares_a_name(const Schedule *first, const Schedule *second) {
  EACH (one, first->windows)
    EACH (other, second->windows)
      if (strcmp((*one)->name, (*other)->name) == 0)
        return true;
  return false;
}

typedef LIST(Schedules) Families;

static void join_family(Arena *arena, Families *families, Schedule *schedule) {
  Schedules *own = NULL;
  EACH (family, *families)
    EACH (relative, *family)
      if (!own && same_blocks((*relative)->division, schedule->division) &&
          shares_a_name(*relative, schedule))
        own = family;
  if (own) {
    schedule->division = own->items[0]->division;
  } else {
    APPEND(arena, *families, (Schedules){0});
    own = &families->items[families->count - 1];
  }
  APPEND(arena, *own, schedule);
  give_arrays(arena, *own, schedule);
}

static void size_family(Unit *unit, Schedules family) {
  EACH (schedule, family) {
    Division *division = (*schedule)->division, before = *division;
    while (!fits(unit->arena, *schedule) && halve_block(division))
      continue;
    if (!fits(unit->arena, *schedule)) {
      *division = before;
      fall_back_to_host(unit, (*schedule)->kernel,
                        "one iteration uses more values than a PE holds");
    }
  }
}

static void add_to_module(Unit *unit, Modules *modules, Schedule *schedule) {
  if (modules->count) {
    Module *last = &modules->items[modules->count - 1];
    Module larger = with_schedule(unit->arena, last, schedule);
    if (fits_one_file(&larger)) {
      *last = larger;
      return;
    }
  }
  const char *stem =
      modules->count ? format(unit->arena, "%s_%d", unit->stem, modules->count + 1) : unit->stem;
  APPEND(unit->arena, *modules, with_schedule(unit->arena, &(Module){.stem = stem}, schedule));
}

/* NULL if the host must run it. */
static Schedule *schedule_kernel(Unit *unit, const Clauses *clauses, Kernel *kernel) {
  if (kernel->fallback_reason)
    return NULL;
  Schedule *schedule = outline_schedule(unit, clauses, kernel);
  const char *reason = kernel->needs & NEEDS_ORDER && kernel->axes.count
                           ? "its iterations must run in order"
                           : lower_kernel(unit->arena, schedule);
  if (reason) {
    fall_back_to_host(unit, kernel, reason);
    return NULL;
  }
  finish_phases(unit->arena, schedule);
  /* Each trip of a host loop costs a whole tile, however little of a guessed one is used. */
  bool is_costly_guess = schedule->has_host_loop && !schedule->has_known_size;
  while (block_cells(schedule->division) > (is_costly_guess ? 1 : MNCORE2_MEMORY_WORDS))
    halve_block(schedule->division);
  return schedule;
}

Modules plan_modules(Unit *unit) {
  Clauses clauses = gather_clauses(unit);
  Kernels kernels = unit_kernels(unit);
  Families families = {0};
  EACH (kernel, kernels) {
    Schedule *schedule = schedule_kernel(unit, &clauses, *kernel);
    if (schedule)
      join_family(unit->arena, &families, schedule);
  }
  free_clauses(&clauses);
  Modules modules = {0};
  EACH (family, families) {
    size_family(unit, *family);
    EACH (schedule, *family)
      if (!(*schedule)->kernel->fallback_reason)
        add_to_module(unit, &modules, *schedule);
  }
  /* vsmlink writes a folder only for a file of several kernels, and an array brings two. */
  EACH (module, modules)
    if (!module->arrays.count)
      APPEND(unit->arena, module->arrays,
             NEW(unit->arena, PeArray, "spare", .division = module->schedules.items[0]->division));
  return modules;
}

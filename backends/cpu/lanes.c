/* The form for bodies without loops. A row is run as whole vectors that start where the stored
   array's do, with no scalar remainder. A vector that sticks out at either end is moved inwards if
   iterations may be repeated, and is masked otherwise. */
#include "backends/cpu/accesses.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

typedef struct {
  const BoxFunction *function;
  const FastPlan *plan;
  const char *lanes, *lane, *low, *high;
  const char *slot;      /* which of a share's vectors is next */
  const char **shares;   /* their names */
  const char *lane_type; /* as wide as the data, so that masks need no conversion */
} Row;

/* A share is kept in several vectors, used in turn, so that no addition waits for the one before.
 */
enum { SLOTS = 4 };

enum { GROUPED_PLANES = 4, MOST_GROUPED_OPERANDS = 4 };

enum Ends { ENDS_OVERLAPPING, ENDS_MASKED, ALL_MASKED };

static const char *share_cell(const Row *row, const Share *share, const char *slot) {
  return format(row->plan->unit->arena, "%s[%s][%s]", row->shares[share - row->plan->shares.items],
                slot, row->lane);
}

/* An access that walks along memory and whose address is known before the row starts, or NULL. */
static const Expr *leading_access(const FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  Exprs candidates = stores_in(arena, plan->body);
  if (!candidates.count)
    candidates = accesses_in(arena, plan->body);
  EACH (access, candidates) {
    Symbols used = {0};
    collect_expr_symbols(arena, *access, &used);
    bool is_known = is_contiguous(plan, &plan->lanes, *access);
    EACH (symbol, used)
      is_known &= *symbol == plan->lanes.position || (*symbol)->constant ||
                  contains_symbol(plan->kernel->parameters, *symbol) ||
                  mentions_axis(arena, plan->kernel, new_variable(arena, *symbol));
    if (is_known && accesses_in(arena, new_expr_stmt(arena, *access)).count == 1)
      return *access;
  }
  return NULL;
}

static const char *first_vector(const Row *row) {
  Printer *printer = row->function->printer;
  const FastPlan *plan = row->plan;
  const Expr *leader = leading_access(plan);
  if (!leader)
    return row->low;
  bind_name(printer, plan->lanes.position, row->low);
  return format(printer_arena(printer), "%s - acc2mncl_lead(&%s, %s, %s, %ld, %s - %s)", row->low,
                expr_text(printer, lowered_expr(plan, leader)),
                symbol_name(printer, operand_of(plan, leader)->pointer), row->lanes,
                type_size(leader->type), row->high, row->low);
}

/* Shares are copied in and out unconditionally, as masked stores are slow to read back. */
static void print_vector(const Row *row, const char *is_inside, const char *is_counted) {
  Printer *printer = row->function->printer;
  const FastPlan *plan = row->plan;
  print_line(printer, "ACC2MNCL_VECTOR_LOOP(%s)", row->lanes);
  print_line(printer, "for (%s %s = 0; %s < %s; %s++) {", row->lane_type, row->lane, row->lane,
             row->lanes, row->lane);
  EACH (share, plan->shares)
    print_line(printer, "%s = %s;",
               declaration_text(printer, share->share->type, declare_name(printer, share->share)),
               share_cell(row, share, row->slot));
  bool may_continue = plan->shares.count && jumps_of(plan->unit->arena, plan->body);
  if (is_inside)
    print_line(printer, "if (%s) {", is_inside);
  if (may_continue)
    print_line(printer, "do {");
  print_lowered(printer, plan, plan->body);
  if (may_continue)
    print_line(printer, "} while (0);");
  close_braces(printer, is_inside != NULL);
  EACH (share, plan->shares) {
    const char *kept = share_cell(row, share, row->slot);
    const char *name = symbol_name(printer, share->share);
    if (is_counted)
      print_line(printer, "%s = %s ? %s : %s;", kept, is_counted, name, kept);
    else
      print_line(printer, "%s = %s;", kept, name);
  }
  print_line(printer, "}");
}

/* Whether a second run of an iteration stores the same again, unless operands overlap. */
static bool is_repeatable(const Kernel *kernel) {
  bool stores = false;
  EACH (operand, kernel->operands) {
    if (operand->flags & OPERAND_READ && operand->flags & OPERAND_WRITTEN)
      return false;
    stores |= operand->flags & OPERAND_WRITTEN;
  }
  return stores;
}

typedef struct {
  const FastPlan *plan;
  Symbols variables; /* that the body declares */
  Stmts loads;
} Hoisting;

static bool hoist_load(Expr **slot, void *context) {
  Hoisting *hoisting = context;
  Arena *arena = hoisting->plan->unit->arena;
  Expr *load = *slot;
  const Expr *access = access_of(load);
  if (!access)
    return !is_choice(load) && !(load->kind == EXPR_UNARY && load->unary.op == OP_ADDRESS);
  const Operand *operand = operand_of(hoisting->plan, access);
  if (operand->flags & OPERAND_WRITTEN || !(operand->flags & OPERAND_SNAPSHOT) ||
      !is_arithmetic(load->type) || varies_along(&hoisting->plan->lanes, load) ||
      mentions_any(load, hoisting->variables) ||
      accesses_in(arena, new_expr_stmt(arena, load)).count > 1)
    return false;
  Symbol *value =
      new_local(arena, format(arena, "%s_value", operand->pointer->name), load->type, load->at);
  APPEND(arena, hoisting->loads, new_declare(arena, value, load));
  *slot = new_variable(arena, value);
  return false;
}

static bool is_certain(Stmt **slot, void *context) {
  (void)context;
  return (*slot)->kind == STMT_BLOCK || (*slot)->kind == STMT_EXPR || (*slot)->kind == STMT_DECLARE;
}

/* Compilers will not mask a load that is the same in all lanes, such as a coefficient's. */
void plan_lanes(FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  if (jumps_of(arena, plan->body))
    return;
  Hoisting hoisting = {.plan = plan, .variables = declared_symbols(arena, plan->body)};
  walk_stmt(&plan->body, &(Visitor){hoist_load, .stmt = is_certain, .context = &hoisting});
  plan->shared_loads = hoisting.loads;
}

static void next_slot(const Row *row) {
  if (row->plan->shares.count)
    print_line(row->function->printer, "%s = (%s + 1) %% %d;", row->slot, row->slot, SLOTS);
}

static void start_vector(const Row *row, const char *start) {
  bind_sweep(row->function->printer, &row->plan->lanes, start, row->lane);
  EACH (load, row->plan->shared_loads)
    print_lowered(row->function->printer, row->plan, *load);
}

static void print_overlapping_vectors(const Row *row, const char *next) {
  Printer *printer = row->function->printer;
  const char *start = fresh_name(printer, "%s_start", row->plan->lanes.range->counter->name);
  const char *last = fresh_name(printer, "last");
  print_line(printer, "for (long %s = %s, %s = %s + 1 - %s; %s <= %s;) {", start, row->low, last,
             row->high, row->lanes, next, row->high);
  start_vector(row, start);
  print_vector(row, NULL,
               format(printer_arena(printer), "(unsigned %s)(%s + (%s)(%s - %s)) < %s",
                      row->lane_type, row->lane, row->lane_type, start, next, row->lanes));
  next_slot(row);
  print_line(printer, "%s += %s;", next, row->lanes);
  print_line(printer, "%s = %s < %s ? %s : %s;", start, next, last, next, last);
  print_line(printer, "}");
}

static void print_masked_vector(const Row *row, const char *start) {
  Printer *printer = row->function->printer;
  const char *from = fresh_name(printer, "from"), *to = fresh_name(printer, "to");
  print_line(printer, "%s %s = %s < %s ? %s - %s : 0;", row->lane_type, from, start, row->low,
             row->low, start);
  print_line(printer, "%s %s = %s - %s < %s ? %s - %s : %s;", row->lane_type, to, row->high, start,
             row->lanes, row->high, start, row->lanes);
  start_vector(row, start);
  print_vector(
      row,
      format(printer_arena(printer), "(%s >= %s) & (%s <= %s)", row->lane, from, row->lane, to),
      NULL);
  next_slot(row);
}

static void print_whole_vectors(const Row *row, const char *next) {
  Printer *printer = row->function->printer;
  print_line(printer, "for (; %s >= %s && %s <= %s + 1 - %s; %s += %s) {", next, row->low, next,
             row->high, row->lanes, next, row->lanes);
  start_vector(row, next);
  print_vector(row, NULL, NULL);
  next_slot(row);
  print_line(printer, "}");
  print_line(printer, "if (%s > %s) {", next, row->high);
  print_line(printer, "break;");
  print_line(printer, "}");
}

static void declare_ends(Row *row) {
  row->low = print_axis_end(row->function, row->plan->lanes.axis, true, basic_type(TYPE_LONG));
  row->high = print_axis_end(row->function, row->plan->lanes.axis, false, basic_type(TYPE_LONG));
}

/* Whether it is a stencil over a cuboid that reaches just one plane to each side. */
static bool shares_planes(const FastPlan *plan) {
  Arena *arena = plan->unit->arena;
  const Kernel *kernel = plan->kernel;
  if (kernel->axes.count != 3)
    return false;
  for (int axis = 0; axis < 2; axis++) {
    const Range *range = &kernel->axes.items[axis].range;
    if (!has_unit_step(range) || mentions_axis(arena, kernel, range->first) ||
        mentions_axis(arena, kernel, range->last))
      return false;
  }
  /* Too many streams at once defeat the processor's prefetching. */
  EACH (operand, kernel->operands)
    if (operand->dimensions.count > 3)
      return false;
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      if (dimension->kind == DIMENSION_FOLLOWS && dimension->axis == 0 &&
          equals_constant(dimension->below, 1) && equals_constant(dimension->above, 1))
        return kernel->operands.count <= MOST_GROUPED_OPERANDS;
  return false;
}

/* Such a stencil takes a few planes at a time, row by row, so that a row is still in the first
   level of the cache when the next plane reads it. Returns the number of braces to close. */
static int open_outer_axes(const Row *row) {
  Printer *printer = row->function->printer;
  const FastPlan *plan = row->plan;
  if (!shares_planes(plan)) {
    open_axes(row->function, plan->lanes.axis);
    return plan->lanes.axis;
  }
  const Symbol *counter = plan->kernel->axes.items[0].range.counter;
  const char *low = print_axis_end(row->function, 0, true, basic_type(TYPE_LONG));
  const char *high = print_axis_end(row->function, 0, false, basic_type(TYPE_LONG));
  const char *end = fresh_name(printer, "%s_end", counter->name);
  print_line(printer, "for (; %s <= %s; %s += %d) {", low, high, low, GROUPED_PLANES);
  print_line(printer, "long %s = %s + %d <= %s ? %s + %d : %s + 1;", end, low, GROUPED_PLANES, high,
             low, GROUPED_PLANES, high);
  open_axis(row->function, 1, NULL);
  const char *name = declare_name(printer, counter);
  print_line(printer, "for (%s = %s; %s < %s; %s++) {",
             declaration_text(printer, counter->type, name), low, name, end, name);
  return 3;
}

static void print_rows(Row *row, enum Ends ends) {
  Printer *printer = row->function->printer;
  const FastPlan *plan = row->plan;
  int braces = open_outer_axes(row);
  if (ends == ENDS_MASKED)
    declare_ends(row);
  const char *next = fresh_name(printer, "%s_next", plan->lanes.range->counter->name);
  print_line(printer, "long %s = %s;", next, first_vector(row));
  if (ends == ENDS_OVERLAPPING) {
    print_overlapping_vectors(row, next);
  } else {
    print_line(printer, "for (; %s <= %s; %s += %s) {", next, row->high, next, row->lanes);
    if (ends == ENDS_MASKED)
      print_whole_vectors(row, next);
    print_masked_vector(row, next);
    print_line(printer, "}");
  }
  close_braces(printer, braces);
}

static void print_box(Row *row) {
  Printer *printer = row->function->printer;
  const Kernel *kernel = row->plan->kernel;
  const Range *range = row->plan->lanes.range;
  if (!is_repeatable(kernel) || mentions_axis(printer_arena(printer), kernel, range->first) ||
      mentions_axis(printer_arena(printer), kernel, range->last)) {
    print_rows(row, ENDS_MASKED);
    return;
  }
  declare_ends(row);
  print_line(printer, "if (%s->may_repeat && %s - %s + 1 >= %s) {", row->function->box, row->high,
             row->low, row->lanes);
  print_rows(row, ENDS_OVERLAPPING);
  print_line(printer, "} else {");
  print_rows(row, ALL_MASKED);
  print_line(printer, "}");
}

static void open_lanes(const Row *row) {
  print_line(row->function->printer, "for (int %s = 0; %s < %s; %s++) {", row->lane, row->lane,
             row->lanes, row->lane);
}

static void declare_shares(Row *row) {
  Printer *printer = row->function->printer;
  if (row->plan->shares.count)
    print_line(printer, "unsigned long %s = 0;", row->slot);
  EACH (share, row->plan->shares) {
    const char *name = fresh_name(printer, "%s_lanes", share->share->name);
    row->shares[share - row->plan->shares.items] = name;
    print_line(printer, "_Alignas(ACC2MNCL_VECTOR_BYTES) %s[%d][%s];",
               declaration_text(printer, share->share->type, name), SLOTS, row->lanes);
    open_lanes(row);
    for (int slot = 0; slot < SLOTS; slot++)
      print_line(printer, "%s = %s;",
                 share_cell(row, share, format(printer_arena(printer), "%d", slot)),
                 expr_text(printer, share->start));
    print_line(printer, "}");
  }
}

/* First slot into slot, which is vector work, and then lane by lane. */
static void fold_shares(const Row *row) {
  Printer *printer = row->function->printer;
  EACH (share, row->plan->shares) {
    open_lanes(row);
    bind_name(printer, row->plan->kernel->results.items[share - row->plan->shares.items].symbol,
              share_cell(row, share, "0"));
    for (int slot = 1; slot < SLOTS; slot++) {
      bind_name(printer, share->share,
                share_cell(row, share, format(printer_arena(printer), "%d", slot)));
      print_stmt(printer, share->fold);
    }
    print_line(printer, "}");
    open_lanes(row);
    bind_name(printer, share->share, share_cell(row, share, "0"));
    print_stmt(printer, share->fold);
    print_line(printer, "}");
  }
}

void print_lanes(BoxFunction *function, const FastPlan *plan) {
  Printer *printer = function->printer;
  add_remark(plan->unit, plan->kernel->at, "%s: vector loop over %s", plan->kernel->name,
             plan->lanes.range->counter->name);
  load_results(function);
  Row row = {.function = function, plan, .lane_type = plan->lane_bytes == 8 ? "long" : "int"};
  row.lanes = fresh_name(printer, "LANES");
  row.lane = fresh_name(printer, "lane");
  row.slot = fresh_name(printer, "slot");
  print_line(printer, "enum { %s = ACC2MNCL_VECTOR_BYTES / %ld };", row.lanes, plan->lane_bytes);
  row.shares = arena_allocate(plan->unit->arena, (plan->shares.count + 1) * sizeof *row.shares);
  declare_shares(&row);
  print_box(&row);
  fold_shares(&row);
}

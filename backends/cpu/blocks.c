/* Prints the blocked form. Blocks are always whole: the last of a row or column is moved back over
   its neighbour, and skips the stores of the iterations that it repeats. */
#include "backends/cpu/accesses.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

/* The names that go with the rows or the lanes. */
typedef struct {
  const char *low, *high, *size;
  const char *next;  /* the first position that no block has done */
  const char *start; /* where the block starts */
  const char *index; /* within the block */
} Extent;

typedef struct {
  Printer *printer;
  Arena *arena;
  const FastPlan *plan;
  Extent rows, columns;
  const char *lanes, *vector, *lane;
  const char **panels; /* their names */
} Block;

static Extent declare_extent(const BoxFunction *function, const Sweep *sweep, const char *size,
                             const char *index) {
  Printer *printer = function->printer;
  Extent extent = {.size = fresh_name(printer, "%s", size)};
  extent.index = fresh_name(printer, "%s", index);
  if (!sweep->range)
    return extent;
  const char *counter = sweep->range->counter->name;
  extent.next = fresh_name(printer, "%s_next", counter);
  extent.start = fresh_name(printer, "%s_start", counter);
  if (sweep->axis >= 0) {
    extent.low = print_axis_end(function, sweep->axis, true, basic_type(TYPE_LONG));
    extent.high = print_axis_end(function, sweep->axis, false, basic_type(TYPE_LONG));
  } else {
    extent.low = fresh_name(printer, "%s_low", counter);
    extent.high = fresh_name(printer, "%s_high", counter);
    print_line(printer, "long %s = %s, %s = %s;", extent.low,
               operand_text(printer, sweep->range->first, OP_NONE), extent.high,
               operand_text(printer, sweep->range->last, OP_NONE));
  }
  bind_sweep(printer, sweep, extent.start, extent.index);
  return extent;
}

/* With rows, the accumulators take three quarters of the registers. */
static void print_sizes(const Block *block) {
  const FastPlan *plan = block->plan;
  int accumulators = plan->accumulators;
  int rows = !plan->rows.range ? 1 : accumulators <= 2 ? 6 : 2;
  const char *vectors = !plan->rows.range   ? accumulators == 1 ? "4" : "2"
                        : accumulators == 1 ? "ACC2MNCL_VECTOR_REGISTERS / 8"
                                            : "ACC2MNCL_VECTOR_REGISTERS / 16";
  print_line(block->printer, "enum { %s = ACC2MNCL_VECTOR_BYTES / %ld, %s = %s * %s, %s = %d };",
             block->lanes, plan->lane_bytes, block->columns.size, vectors, block->lanes,
             block->rows.size, rows);
}

static const char *is_too_short(const Block *block, const Extent *extent) {
  return extent->low
             ? format(block->arena, "%s - %s + 1 < %s", extent->high, extent->low, extent->size)
             : "0";
}

static void open_extent(const Block *block, const Extent *extent) {
  print_line(block->printer, "for (long %s = %s; %s <= %s; %s += %s) {", extent->next, extent->low,
             extent->next, extent->high, extent->next, extent->size);
  print_line(block->printer, "long %s = %s + %s <= %s ? %s : %s + 1 - %s;", extent->start,
             extent->next, extent->size, extent->high, extent->next, extent->high, extent->size);
}

static void open_indices(const Block *block, const Extent *extent, bool skips_repeats) {
  const char *first = skips_repeats && extent->next
                          ? format(block->arena, "%s - %s", extent->next, extent->start)
                          : "0";
  print_line(block->printer, "for (long %s = %s; %s < %s; %s++) {", extent->index, first,
             extent->index, extent->size, extent->index);
}

/* Returns the number of braces to close. */
static int open_columns(const Block *block) {
  Printer *printer = block->printer;
  const char *lane_type = block->plan->lane_bytes == 8 ? "long" : "int";
  print_line(printer, "ACC2MNCL_UNROLLED");
  print_line(printer, "for (long %s = 0; %s < %s; %s += %s) {", block->vector, block->vector,
             block->columns.size, block->vector, block->lanes);
  print_line(printer, "ACC2MNCL_VECTOR_LOOP(%s)", block->lanes);
  print_line(printer, "for (%s %s = 0; %s < %s; %s++) {", lane_type, block->lane, block->lane,
             block->lanes, block->lane);
  print_line(printer, "long %s = %s + %s;", block->columns.index, block->vector, block->lane);
  bind_sweep(printer, &block->plan->lanes,
             format(block->arena, "(%s + %s)", block->columns.start, block->vector), block->lane);
  return 2;
}

static bool is_broadcast(const Block *block, const Stmt *stmt) {
  return stmt->kind == STMT_DECLARE &&
         contains_symbol(block->plan->broadcasts, stmt->declare.symbol);
}

/* Makes the run's variables arrays, and returns its statements with assignments in their place. */
static Stmts spread_variables(const Block *block, Stmts run) {
  Stmts statements = {0};
  EACH (stmt, run) {
    if ((*stmt)->kind != STMT_DECLARE || is_broadcast(block, *stmt)) {
      APPEND(block->arena, statements, *stmt);
      continue;
    }
    Symbol *symbol = (*stmt)->declare.symbol;
    const char *name = fresh_name(block->printer, "%s", symbol->name);
    print_line(block->printer, "%s[%s][%s];", declaration_text(block->printer, symbol->type, name),
               block->rows.size, block->columns.size);
    bind_name(block->printer, symbol,
              format(block->arena, "%s[%s][%s]", name, block->rows.index, block->columns.index));
    if ((*stmt)->declare.initial)
      APPEND(block->arena, statements,
             new_expr_stmt(block->arena,
                           new_assign(block->arena, OP_NONE, new_variable(block->arena, symbol),
                                      (*stmt)->declare.initial)));
  }
  return statements;
}

/* Statements without loops, for every iteration of the block. */
static void print_run(const Block *block, Stmts run) {
  Stmts rest = {0};
  if (!run.count)
    return;
  print_line(block->printer, "ACC2MNCL_UNROLLED");
  open_indices(block, &block->rows, false);
  EACH (stmt, run)
    if (is_broadcast(block, *stmt))
      print_lowered(block->printer, block->plan, *stmt);
    else
      APPEND(block->arena, rest, *stmt);
  int braces = open_columns(block);
  print_lowered(block->printer, block->plan, new_block(block->arena, run.items[0]->at, rest));
  close_braces(block->printer, braces + 1);
}

/* Within the panel's loop. */
static void bind_panel(const Block *block, const Panel *panel) {
  Printer *printer = block->printer;
  bind_name(printer, panel->cell,
            format(block->arena, "%s[(long)%s - %s][%s]",
                   block->panels[panel - block->plan->panels.items],
                   symbol_name(printer, panel->loop->counter),
                   operand_text(printer, panel->loop->first, OP_SUBTRACT), block->columns.index));
}

static void print_statements(const Block *block, Stmts statements) {
  int first = 0;
  for (int index = 0; index < statements.count; index++) {
    const Stmt *loop = statements.items[index];
    if (loop->kind != STMT_LOOP)
      continue;
    print_run(block, spread_variables(block, (Stmts){statements.items + first, index - first}));
    open_inner_loop(block->printer, block->plan, &loop->loop.range);
    EACH (panel, block->plan->panels)
      if (panel->loop == &loop->loop.range)
        bind_panel(block, panel);
    print_statements(block, loop->loop.body->block);
    print_line(block->printer, "}");
    first = index + 1;
  }
  print_run(block, (Stmts){statements.items + first, statements.count - first});
}

static void print_block(const Block *block) {
  const Stmt *body = block->plan->body;
  int count = count_through_loops(body);
  print_statements(block, (Stmts){body->block.items, count});
  open_indices(block, &block->rows, true);
  if (!block->plan->shares.count)
    print_line(block->printer, "#pragma omp simd");
  open_indices(block, &block->columns, true);
  Stmts ending = {body->block.items + count, body->block.count - count};
  print_lowered(block->printer, block->plan, new_block(block->arena, body->at, ending));
  close_braces(block->printer, 2);
}

static void allocate_panels(Block *block, BoxFunction *function) {
  Printer *printer = block->printer;
  Strings missing = {0}, releases = {0};
  EACH (panel, block->plan->panels) {
    const char *name = fresh_name(printer, "%s_panel",
                                  operand_of(block->plan, access_of(panel->source))->pointer->name);
    block->panels[panel - block->plan->panels.items] = name;
    print_line(printer, "%s = acc2mncl_panel(1L + %s - %s, sizeof *%s);",
               declaration_text(printer, panel->cell->type,
                                format(block->arena, "(*%s)[%s]", name, block->columns.size)),
               operand_text(printer, panel->loop->last, OP_ADD),
               operand_text(printer, panel->loop->first, OP_SUBTRACT), name);
    APPEND(block->arena, missing, format(block->arena, "!%s", name));
    APPEND(block->arena, releases, format(block->arena, "__builtin_free(%s);", name));
  }
  if (!missing.count)
    return;
  print_line(printer, "if (%s) {", join(block->arena, missing, " || "));
  EACH (release, releases)
    print_line(printer, "%s", *release);
  print_plain_call(function, function->box);
  print_line(printer, "return;");
  print_line(printer, "}");
  function->closing_lines = releases;
}

static void fill_panels(const Block *block) {
  EACH (panel, block->plan->panels) {
    open_inner_loop(block->printer, block->plan, panel->loop);
    bind_panel(block, panel);
    int braces = open_columns(block);
    print_line(block->printer, "%s = %s;", symbol_name(block->printer, panel->cell),
               expr_text(block->printer, lowered_expr(block->plan, panel->source)));
    close_braces(block->printer, braces + 1);
  }
}

static void remark_on_blocks(const FastPlan *plan) {
  const char *lanes = plan->lanes.range->counter->name;
  if (plan->rows.range)
    add_remark(plan->unit, plan->kernel->at,
               "%s: register blocks over %s and %s, with %d packed operand%s", plan->kernel->name,
               plan->rows.range->counter->name, lanes, plan->panels.count,
               plan->panels.count == 1 ? "" : "s");
  else
    add_remark(plan->unit, plan->kernel->at, "%s: vector loop over %s, around the inner loops",
               plan->kernel->name, lanes);
}

void print_blocks(BoxFunction *function, const FastPlan *plan) {
  Printer *printer = function->printer;
  remark_on_blocks(plan);
  Block block = {.printer = printer, .arena = printer_arena(printer), .plan = plan};
  block.panels = arena_allocate(block.arena, (plan->panels.count + 1) * sizeof *block.panels);
  block.rows = declare_extent(function, &plan->rows, "ROWS", "row");
  block.columns = declare_extent(function, &plan->lanes, "COLUMNS", "column");
  block.lanes = fresh_name(printer, "LANES");
  block.vector = fresh_name(printer, "vector");
  block.lane = fresh_name(printer, "lane");
  print_sizes(&block);
  print_plain_escape(function, format(block.arena, "%s || %s", is_too_short(&block, &block.columns),
                                      is_too_short(&block, &block.rows)));
  allocate_panels(&block, function);
  load_results(function);
  int outer_axes = plan->rows.range ? plan->rows.axis : plan->lanes.axis;
  open_axes(function, outer_axes);
  open_extent(&block, &block.columns);
  fill_panels(&block);
  if (plan->rows.range)
    open_extent(&block, &block.rows);
  print_block(&block);
  close_braces(printer, outer_axes + (plan->rows.range ? 2 : 1));
}

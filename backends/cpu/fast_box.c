/* Chooses a kernel's form, prints what the forms have in common, and describes the outcome. */
#include "backends/cpu/fast_box.h"

#include "backends/cpu/accesses.h"
#include "backends/cpu/unroll.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/rewrite.h"

enum { FEWEST_LANES = 4, WIDEST_LANE_BYTES = 8 };

static bool suits_vectors(const Unit *unit, const Kernel *kernel) {
  EACH (result, kernel->results)
    if (!is_arithmetic(result->symbol->type))
      return false;
  return !unit->machine->local_bytes && kernel->local_body && !kernel->needs &&
         kernel->axes.count && !contains_stmt(kernel->local_body, STMT_LABEL);
}

static bool suits_lanes(const Range *range) {
  long first, last;
  bool is_short = is_constant(range->first, &first) && is_constant(range->last, &last) &&
                  (range->descending ? first - last : last - first) + 1 < FEWEST_LANES;
  return has_unit_step(range) && !is_short;
}

static void narrow_lanes(Expr **slot, void *context) {
  long *bytes = context;
  const Type *type = (*slot)->type;
  if ((is_real(type) || (access_of(*slot) && is_arithmetic(type))) && type_size(type) < *bytes &&
      (*slot)->kind != EXPR_FLOAT)
    *bytes = type_size(type);
}

static Share share_of(Arena *arena, const Result *result, Stmt **body) {
  Symbol *share = twin_of(arena, result->symbol);
  rename_symbol(arena, body, result->symbol, share);
  Expr *total = new_variable(arena, result->symbol), *part = new_variable(arena, share);
  Operator op = result->op;
  /* With the other operators, counting the total so far again changes nothing. */
  bool is_counted = op == OP_ADD || op == OP_MULTIPLY || op == OP_BIT_XOR || op == OP_PICK;
  Expr *folded = op == OP_PICK ? new_conditional(arena, part, part, total)
                               : new_binary(arena, op, total, part);
  return (Share){share, is_counted ? new_integer(arena, op == OP_MULTIPLY) : total,
                 new_store(arena, result->symbol, folded)};
}

static bool has_loops(const Stmt *body) {
  return contains_stmt(body, STMT_LOOP) || contains_stmt(body, STMT_FOR) ||
         contains_stmt(body, STMT_DO);
}

static Form choose_form(FastPlan *plan) {
  if (plan->kernel->axes.items[plan->lanes.axis].is_pinned)
    return FORM_NONE;
  if (!has_loops(plan->body) && suits_lanes(plan->lanes.range)) {
    plan_lanes(plan);
    return FORM_LANES;
  }
  if (suits_lanes(plan->lanes.range) && plan_blocks(plan))
    return FORM_BLOCKS;
  return plan_inner(plan) ? FORM_INNER : FORM_NONE;
}

const FastPlan *plan_fast_box(Unit *unit, const Kernel *kernel) {
  Arena *arena = unit->arena;
  FastPlan *plan = NEW(arena, FastPlan, unit, kernel, .lane_bytes = WIDEST_LANE_BYTES);
  if (unit->machine->local_bytes && !kernel->fallback_reason)
    plan->plain_use = PLAIN_RARELY;
  if (!suits_vectors(unit, kernel))
    return plan;
  int last = kernel->axes.count - 1;
  plan->lanes = sweep_along(arena, last, &kernel->axes.items[last].range);
  plan->body = copy_stmt(arena, kernel->local_body);
  unroll_short_loops(arena, &plan->body);
  plan->has_edges = find_interior(plan);
  make_subscripts_whole(plan);
  use_position(plan, &plan->lanes);
  walk_stmt(&plan->body, &(Visitor){.after_expr = narrow_lanes, .context = &plan->lane_bytes});
  EACH (result, kernel->results)
    APPEND(arena, plan->shares, share_of(arena, result, &plan->body));
  plan->form = choose_form(plan);
  if (plan->form == FORM_LANES && !plan->has_edges)
    plan->plain_use = kernel->is_speculative || kernel->assumption ? PLAIN_RARELY : PLAIN_NEVER;
  return plan;
}

static bool is_own_cell(const Kernel *kernel, const Expr *expr) {
  if (expr->kind != EXPR_ACCESS)
    return false;
  const Operand *operand = &kernel->operands.items[expr->access.operand];
  for (int d = 0; d < operand->dimensions.count; d++)
    if (operand->dimensions.items[d].kind != DIMENSION_FOLLOWS ||
        !equals_constant(expr->access.subscripts.items[d], 0))
      return false;
  return operand->dimensions.count == kernel->axes.count;
}

/* Returns false if the statement does anything else. */
static bool list_copies(Arena *arena, const Kernel *kernel, const Stmt *stmt, Strings *copies) {
  if (stmt->kind == STMT_BLOCK) {
    EACH (inner, stmt->block)
      if (!list_copies(arena, kernel, *inner, copies))
        return false;
    return true;
  }
  if (stmt->kind != STMT_EXPR || stmt->expr->kind != EXPR_ASSIGN)
    return false;
  const Expr *to = stmt->expr->binary.left, *from = stmt->expr->binary.right;
  if (stmt->expr->binary.op != OP_NONE || !is_own_cell(kernel, to) || !is_own_cell(kernel, from) ||
      !same_type(to->type, from->type))
    return false;
  APPEND(arena, *copies, format(arena, "{%d, %d}", to->access.operand, from->access.operand));
  return true;
}

static void print_copies(Printer *printer, const FastPlan *plan) {
  Arena *arena = printer_arena(printer);
  Strings copies = {0};
  if (!plan->body || !list_copies(arena, plan->kernel, plan->kernel->local_body, &copies) ||
      !copies.count)
    return;
  print_line(printer, ".copy_count = %d,", copies.count);
  print_line(printer, ".copies = (const acc2mncl_copy[]){%s},", join(arena, copies, ", "));
  add_remark(plan->unit, plan->kernel->at,
             "%s: only copies, so it becomes a swap whenever its source is next overwritten",
             plan->kernel->name);
}

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  bool is_uneven;
} Evenness;

/* A strided loop's start may depend on an axis just to pick a colour. */
static void check_range(Evenness *evenness, const Range *range) {
  evenness->is_uneven |=
      has_unit_step(range) && mentions_axis(evenness->arena, evenness->kernel, range->first) !=
                                  mentions_axis(evenness->arena, evenness->kernel, range->last);
}

static void check_loop(Stmt **slot, void *evenness) {
  if ((*slot)->kind == STMT_LOOP)
    check_range(evenness, &(*slot)->loop.range);
}

static bool is_uneven(Arena *arena, const Kernel *kernel) {
  Evenness evenness = {arena, kernel, false};
  EACH (axis, kernel->axes)
    check_range(&evenness, &axis->range);
  walk_stmt((Stmt **)&kernel->body, &(Visitor){.after_stmt = check_loop, .context = &evenness});
  return evenness.is_uneven;
}

static void print_flag(Printer *printer, const char *name, bool is_set) {
  if (is_set)
    print_line(printer, ".%s = 1,", name);
}

static void print_schedule(Printer *printer, const FastPlan *plan, const char *fast_name) {
  const Kernel *kernel = plan->kernel;
  print_blank(printer);
  print_line(printer, "static const acc2mncl_schedule acc2mncl_%s_schedule = {", kernel->name);
  print_line(printer, ".run_fast = %s,", plan->form == FORM_NONE ? "0" : fast_name);
  print_flag(printer, "needs_distinct_operands", plan->needs_distinct_operands);
  print_flag(printer, "needs_mapped_operands", plan->needs_mapped_operands);
  print_flag(printer, "is_uneven", is_uneven(printer_arena(printer), kernel));
  print_flag(printer, "is_blocked",
             plan->form == FORM_BLOCKS && (plan->rows.range || kernel->axes.count == 1));
  print_copies(printer, plan);
  print_line(printer, "};");
}

void print_fast_box(Printer *printer, const FastPlan *plan) {
  static void (*const printers[])(BoxFunction *, const FastPlan *) = {
      [FORM_LANES] = print_lanes, [FORM_BLOCKS] = print_blocks, [FORM_INNER] = print_inner};
  const char *name = plain_function_name(printer_arena(printer), plan->kernel);
  if (plan->plain_use != PLAIN_NEVER)
    name = format(printer_arena(printer), "%s_fast", name);
  if (plan->form != FORM_NONE) {
    BoxFunction function = open_box_function(printer, plan->kernel, "", name);
    print_edges(&function, plan);
    printers[plan->form](&function, plan);
    close_box_function(&function);
  }
  print_schedule(printer, plan, name);
}

void print_plain_call(const BoxFunction *function, const char *box) {
  print_line(function->printer, "%s(%s, %s, %s);",
             plain_function_name(printer_arena(function->printer), function->kernel),
             function->arguments, box, function->partials);
}

void print_plain_escape(const BoxFunction *function, const char *condition) {
  print_line(function->printer, "if (%s) {", condition);
  print_plain_call(function, function->box);
  print_line(function->printer, "return;");
  print_line(function->printer, "}");
}

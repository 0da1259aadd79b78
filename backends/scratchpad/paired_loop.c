/* Finds the rows that a kernel's innermost axis runs along, and prints the loop over strips. */
#include "backends/scratchpad/paired_loop.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

/* The cells of a strip should fit in the 64 registers, and its code should stay small. A longer
   strip would leave more of a short row to the plain loop. */
enum {
  MOST_LANES = 12,
  MOST_CELLS = 48,
  MOST_ROWS = 8,
  MOST_OPERATIONS = 24,
  WIDEST_REACH = 4,
  BYTES_PER_STEP = 5,
  SET_UP_BYTES = 160
};

/* The accesses to one operand that differ only along the innermost axis. */
typedef struct {
  Expr *first; /* at offset 0 along that axis */
  long least, greatest;
  const char *name;
} Row;

struct PairedLoop {
  Arena *arena;
  const Kernel *kernel;
  LIST(Row) rows;
  int operations, lanes;
  bool is_unsuitable;
  const char *lane;
};

static const Operand *operand_of(const PairedLoop *loop, const Expr *access) {
  return &loop->kernel->operands.items[access->access.operand];
}

static int innermost_dimension(const PairedLoop *loop, const Operand *operand) {
  EACH (dimension, operand->dimensions)
    if (dimension->kind == DIMENSION_FOLLOWS && dimension->axis == loop->kernel->axes.count - 1)
      return (int)(dimension - operand->dimensions.items);
  return -1;
}

/* The access at offset 0 along the row, or NULL unless all its subscripts are constants. */
static Expr *row_start(const PairedLoop *loop, const Expr *access, long *offset) {
  Expr *start = copy_expr(loop->arena, access);
  Exprs subscripts = start->access.subscripts;
  EACH (subscript, subscripts)
    if (!is_constant(*subscript, offset))
      return NULL;
  subscripts.items[subscripts.count - 1] = new_integer(loop->arena, 0);
  return start;
}

static Row *find_row(const PairedLoop *loop, const Expr *start) {
  EACH (row, loop->rows)
    if (same_expr(row->first, start))
      return row;
  return NULL;
}

static bool add_access(PairedLoop *loop, const Expr *access) {
  const Operand *operand = operand_of(loop, access);
  int dimension = innermost_dimension(loop, operand);
  if (dimension < 0)
    return !(operand->flags & OPERAND_WRITTEN);
  long offset = 0;
  Expr *start = row_start(loop, access, &offset);
  if (!start || dimension != operand->dimensions.count - 1 || !is_arithmetic(operand->element) ||
      type_size(operand->element) != 4 || offset < -WIDEST_REACH || offset > WIDEST_REACH)
    return false;
  EACH (subscript, access->access.subscripts)
    if (operand->flags & OPERAND_WRITTEN && !equals_constant(*subscript, 0))
      return false;
  Row *row = find_row(loop, start);
  if (!row)
    APPEND(loop->arena, loop->rows, (Row){start, offset, offset, NULL});
  else if (offset < row->least)
    row->least = offset;
  else if (offset > row->greatest)
    row->greatest = offset;
  return true;
}

/* A strip loads and stores every cell, so nothing may be conditional; and software arithmetic costs
   far more than the loads that it saves. */
static bool suits_a_strip(const Expr *expr) {
  Operator op = expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN ? expr->binary.op
                : expr->kind == EXPR_UNARY                             ? expr->unary.op
                                                                       : OP_NONE;
  return expr->kind != EXPR_CALL && expr->kind != EXPR_CONDITIONAL && op != OP_AND && op != OP_OR &&
         op != OP_ADDRESS && op != OP_DIVIDE && op != OP_REMAINDER &&
         (!is_arithmetic(expr->type) || type_size(expr->type) <= 4);
}

static bool survey_expr(Expr **slot, void *context) {
  PairedLoop *loop = context;
  const Expr *expr = *slot;
  loop->operations += expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY ||
                      (expr->kind == EXPR_ASSIGN && expr->binary.op != OP_NONE);
  if (expr->kind != EXPR_INTEGER && !suits_a_strip(expr))
    loop->is_unsuitable = true;
  if (expr->kind == EXPR_ACCESS && !add_access(loop, expr))
    loop->is_unsuitable = true;
  return true;
}

static bool survey_stmt(Stmt **slot, void *loop) {
  StmtKind kind = (*slot)->kind;
  ((PairedLoop *)loop)->is_unsuitable |=
      kind != STMT_EXPR && kind != STMT_DECLARE && kind != STMT_BLOCK;
  return true;
}

const PairedLoop *find_paired_loop(const Unit *unit, const Kernel *kernel) {
  if (!chip_of(unit->machine)->loads_pairs || !kernel->axes.count || kernel->needs)
    return NULL;
  const Axis *axis = &kernel->axes.items[kernel->axes.count - 1];
  PairedLoop *loop = NEW(unit->arena, PairedLoop, .arena = unit->arena, .kernel = kernel);
  walk_stmt((Stmt **)&kernel->local_body,
            &(Visitor){survey_expr, .stmt = survey_stmt, .context = loop});
  bool suits = !loop->is_unsuitable && !axis->is_pinned && equals_constant(axis->range.step, 1) &&
               loop->rows.count > 0 && loop->rows.count <= MOST_ROWS &&
               loop->operations <= MOST_OPERATIONS;
  if (!suits)
    return NULL;
  loop->lanes = MOST_CELLS / loop->rows.count / 2 * 2;
  if (loop->lanes > MOST_LANES)
    loop->lanes = MOST_LANES;
  return loop;
}

long paired_loop_bytes(const PairedLoop *loop) {
  return SET_UP_BYTES + (long)loop->lanes * BYTES_PER_STEP * (loop->operations + loop->rows.count);
}

const char *paired_cell_text(Printer *printer, const Expr *access) {
  const PairedLoop *loop = ((const DeviceFile *)printer_context(printer))->paired;
  if (innermost_dimension(loop, operand_of(loop, access)) < 0)
    return cell_text(printer, access);
  long offset = 0;
  const Row *row = find_row(loop, row_start(loop, access, &offset));
  return format(loop->arena, offset == row->least ? "%s[%s]" : "%s[%s + %ld]", row->name,
                loop->lane, offset - row->least);
}

static void print_strip(Printer *printer, PairedLoop *loop) {
  DeviceFile *file = printer_context(printer);
  Symbol *counter = loop->kernel->axes.items[loop->kernel->axes.count - 1].range.counter;
  EACH (row, loop->rows) {
    const Operand *operand = operand_of(loop, row->first);
    long count = loop->lanes + row->greatest - row->least;
    print_line(printer, "%s %s[%ld];", declaration_text(printer, operand->element, ""), row->name,
               count);
    if (operand->flags & OPERAND_READ)
      print_line(printer, "CHIP_LOAD_ROW(%s, %s_at, %ld, %ld);", row->name, row->name, row->least,
                 count);
  }
  loop->lane = fresh_name(printer, "lane");
  print_line(printer, "#pragma GCC unroll %d", loop->lanes);
  print_line(printer, "for (int %s = 0; %s < %d; %s++) {", loop->lane, loop->lane, loop->lanes,
             loop->lane);
  bind_name(printer, counter,
            format(loop->arena, "(%s + %s)", symbol_name(printer, counter), loop->lane));
  file->paired = loop;
  print_contents(printer, loop->kernel->local_body);
  file->paired = NULL;
  print_line(printer, "}");
  EACH (row, loop->rows) {
    if (operand_of(loop, row->first)->flags & OPERAND_WRITTEN)
      print_line(printer, "CHIP_STORE_ROW(%s_at, %s, %d);", row->name, row->name, loop->lanes);
    print_line(printer, "%s_at += %d;", row->name, loop->lanes);
  }
}

void print_paired_loop(Printer *printer, const PairedLoop *found, const char *last) {
  PairedLoop *loop = NEW(found->arena, PairedLoop, .arena = NULL);
  *loop = *found;
  const DeviceFile *file = printer_context(printer);
  const char *counter =
      symbol_name(printer, loop->kernel->axes.items[loop->kernel->axes.count - 1].range.counter);
  print_line(printer, "if (chip_flags & TASK_PAIRED && %s %% 2 == 0 && %s - %s >= %d) {", counter,
             last, counter, loop->lanes - 1);
  EACH (row, loop->rows) {
    row->name = format(loop->arena, "chip_%s%d", file->views.items[row->first->access.operand],
                       (int)(row - loop->rows.items));
    print_line(printer, "%s *%s_at = &%s;",
               declaration_text(printer, operand_of(loop, row->first)->element, ""), row->name,
               cell_text(printer, row->first));
  }
  print_line(printer, "for (; %s <= %s - %d; %s += %d) {", counter, last, loop->lanes - 1, counter,
             loop->lanes);
  print_strip(printer, loop);
  print_line(printer, "}");
  print_line(printer, "if (%s > %s) {", counter, last);
  print_line(printer, "break;");
  print_line(printer, "}");
  print_line(printer, "}");
}

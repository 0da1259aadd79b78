/* A kernel's code is estimated as a sum over what its tree contains, plus the library routines that
   it needs. testsuite/epiphany/check-budget holds the result against a real compiler. */
#include "backends/scratchpad/estimate.h"

#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

typedef enum {
  PART_FUNCTION,
  PART_DIMENSION,
  PART_WRAP,
  PART_LOOP,
  PART_BRANCH,
  PART_OPERATION,
  PART_WIDE_OPERATION,
  PART_SUBSCRIPT,
  PART_STORE,
  PART_CALL,
} Part;

/* Fitted to GCC 12 for Epiphany at -O2, so as to err upwards. */
static const int part_bytes[] = {
    [PART_FUNCTION] = 160, [PART_DIMENSION] = 24, [PART_WRAP] = 100,          [PART_LOOP] = 96,
    [PART_BRANCH] = 24,    [PART_OPERATION] = 6,  [PART_WIDE_OPERATION] = 12, [PART_SUBSCRIPT] = 12,
    [PART_STORE] = 24,     [PART_CALL] = 24};

enum { FRAME_BYTES = 160, FRAME_BYTES_PER_ACCESS = 8, RECURSION_BYTES = 2048 };

typedef struct {
  Arena *arena;
  const ChipBinding *binding;
  KernelEstimate estimate;
  LIST(const void *) counted; /* routines and tables */
  LIST(const Function *) callers;
  long library_stack_bytes;
} Tally;

static void add_parts(Tally *tally, Part part, long count) {
  tally->estimate.code_bytes += count * part_bytes[part];
}

static void add_software(Arena *arena, SoftwareUses *uses, SoftwareUse use) {
  EACH (known, *uses)
    if (strcmp(known->name, use.name) == 0)
      return;
  APPEND(arena, *uses, use);
}

/* Whatever the chip's table does not name is done by an instruction. */
static void use_software(Tally *tally, const char *name, Position at) {
  const SoftwareRoutine *routine = tally->binding->software;
  while (routine && routine->name && strcmp(routine->name, name) != 0)
    routine++;
  if (!routine || !routine->name)
    return;
  add_parts(tally, PART_CALL, 1);
  tally->estimate.cycles += routine->cycles;
  if (routine->stack_bytes > tally->library_stack_bytes)
    tally->library_stack_bytes = routine->stack_bytes;
  add_software(tally->arena, &tally->estimate.software, (SoftwareUse){name, routine, at});
}

static bool is_new(Tally *tally, const void *entity) {
  EACH (counted, tally->counted)
    if (*counted == entity)
      return false;
  APPEND(tally->arena, tally->counted, entity);
  return true;
}

static bool is_double(const Type *type) {
  return type->kind == TYPE_DOUBLE || type->kind == TYPE_DOUBLE_COMPLEX;
}

static bool is_wide_integer(const Type *type) {
  return is_integer(type) && type_size(type) > 4;
}

static bool is_comparison(Operator op) {
  return (op >= OP_EQUAL && op <= OP_GREATER_EQUAL) || op == OP_MIN || op == OP_MAX;
}

static void tally_conversion(Tally *tally, const Expr *value, const Type *to) {
  const Type *from = value->type;
  if (value->kind == EXPR_INTEGER || value->kind == EXPR_FLOAT || !is_arithmetic(from) ||
      !is_arithmetic(to))
    return;
  if (is_integer(from) != is_integer(to) && (is_wide_integer(from) || is_wide_integer(to)))
    use_software(tally, "64-bit conversion", value->at);
  else if (is_double(from) != is_double(to))
    use_software(tally,
                 is_integer(from) || is_integer(to) ? "conversion between integer and double"
                                                    : "conversion between float and double",
                 value->at);
}

static void tally_division(Tally *tally, Operator op, const Type *type, Position at) {
  const char *name = is_unsigned(type) ? "unsigned division" : "integer division";
  if (is_wide_integer(type))
    name = format(tally->arena, "%s64-bit %s", is_unsigned(type) ? "unsigned " : "",
                  op == OP_DIVIDE ? "division" : "remainder");
  else if (!is_integer(type))
    name = is_double(type) ? "double division" : "float division";
  use_software(tally, name, at);
}

static void tally_operation(Tally *tally, const Expr *expr) {
  Operator op = expr->binary.op;
  const Type *type = common_type(expr->binary.left->type, expr->binary.right->type);
  long factor;
  bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
  bool is_shift = is_integer(type) && is_constant(expr->binary.right, &factor) && factor > 0 &&
                  (factor & (factor - 1)) == 0;
  tally->estimate.cycles++;
  tally_conversion(tally, expr->binary.left, type);
  tally_conversion(tally, expr->binary.right, type);
  if (is_complex(type) && (divides || op == OP_MULTIPLY))
    use_software(tally,
                 format(tally->arena, "complex %s %s", is_double(type) ? "double" : "float",
                        divides ? "division" : "multiplication"),
                 expr->at);
  else if (divides && !is_shift)
    tally_division(tally, op, type, expr->at);
  else if (is_double(type))
    use_software(tally,
                 is_comparison(op)   ? "double comparison"
                 : op == OP_MULTIPLY ? "double multiplication"
                                     : "double addition",
                 expr->at);
  else if (is_wide_integer(type) && op == OP_MULTIPLY && !is_shift)
    use_software(tally, "64-bit multiplication", expr->at);
  else if (is_real(type) && is_comparison(op))
    add_parts(tally, PART_CALL, 1);
}

static void tally_binary(Tally *tally, const Expr *expr) {
  const Expr *left = expr->binary.left, *right = expr->binary.right;
  if (expr->binary.op == OP_AND || expr->binary.op == OP_OR)
    add_parts(tally, PART_BRANCH, 1);
  else if (expr->binary.op != OP_NONE && expr->binary.op != OP_COMMA && is_arithmetic(left->type) &&
           is_arithmetic(right->type))
    tally_operation(tally, expr);
  if (expr->kind != EXPR_ASSIGN)
    return;
  tally_conversion(tally, right, left->type);
  add_parts(tally, PART_STORE, left->kind != EXPR_VARIABLE);
}

static bool has_pointer_member(const Type *type) {
  type = innermost_type(type);
  if (is_record(type))
    EACH (field, type->record.fields)
      if (innermost_type(field->type)->kind == TYPE_POINTER || has_pointer_member(field->type))
        return true;
  return false;
}

static void tally_tree(Tally *tally, Stmt *stmt);

static void tally_call(Tally *tally, const Expr *call) {
  const Function *function = call->call.function;
  for (int i = 0; i < call->call.arguments.count && i < function->parameters.count; i++)
    tally_conversion(tally, call->call.arguments.items[i], function->parameters.items[i]->type);
  if (is_math_function(function)) {
    use_software(tally, function->name, call->at);
    return;
  }
  add_parts(tally, PART_CALL, 1);
  EACH (caller, tally->callers)
    if (*caller == function)
      tally->estimate.hidden_stack_bytes += RECURSION_BYTES;
  if (!is_new(tally, function))
    return;
  add_parts(tally, PART_FUNCTION, 1);
  tally->estimate.stack_bytes += FRAME_BYTES;
  APPEND(tally->arena, tally->callers, function);
  tally_tree(tally, function->body);
  tally->callers.count--;
}

static bool tally_expr(Expr **slot, void *context) {
  Tally *tally = context;
  KernelEstimate *estimate = &tally->estimate;
  const Expr *expr = *slot;
  estimate->has_pointer_members |= has_pointer_member(expr->type);
  if (expr->kind != EXPR_INTEGER && expr->kind != EXPR_VARIABLE)
    add_parts(tally, type_size(expr->type) > 4 ? PART_WIDE_OPERATION : PART_OPERATION, 1);
  switch (expr->kind) {
  case EXPR_ACCESS:
    add_parts(tally, PART_SUBSCRIPT, expr->access.subscripts.count);
    estimate->stack_bytes += FRAME_BYTES_PER_ACCESS;
    estimate->cycles++;
    break;
  case EXPR_CALL:
    tally_call(tally, expr);
    break;
  case EXPR_VARIABLE:
    if (expr->variable->constant && is_new(tally, expr->variable))
      estimate->code_bytes += type_size(expr->type);
    break;
  case EXPR_UNARY:
    if (stored_lvalue(expr) && is_double(expr->type))
      use_software(tally, "double addition", expr->at);
    break;
  case EXPR_CAST:
    tally_conversion(tally, expr->unary.operand, expr->type);
    break;
  case EXPR_CONDITIONAL:
    add_parts(tally, PART_BRANCH, 1);
    tally_conversion(tally, expr->conditional.then, expr->type);
    tally_conversion(tally, expr->conditional.otherwise, expr->type);
    break;
  case EXPR_BINARY:
  case EXPR_ASSIGN:
    tally_binary(tally, expr);
    break;
  default:
    break;
  }
  return true;
}

static bool tally_stmt(Stmt **slot, void *context) {
  Tally *tally = context;
  const Stmt *stmt = *slot;
  if (stmt->kind == STMT_DECLARE) {
    long bytes = type_size(stmt->declare.symbol->type);
    tally->estimate.has_variable_arrays |= bytes < 0;
    tally->estimate.stack_bytes += bytes < 0 ? 0 : bytes;
    if (stmt->declare.initial)
      tally_conversion(tally, stmt->declare.initial, stmt->declare.symbol->type);
  } else if (stmt->kind == STMT_LOOP || stmt->kind == STMT_FOR || stmt->kind == STMT_DO ||
             stmt->kind == STMT_DIRECTIVE) {
    add_parts(tally, PART_LOOP, 1);
  } else if (stmt->kind != STMT_EXPR && stmt->kind != STMT_BLOCK) {
    add_parts(tally, PART_BRANCH, 1);
  }
  return true;
}

static void tally_tree(Tally *tally, Stmt *stmt) {
  walk_stmt(&stmt, &(Visitor){tally_expr, .stmt = tally_stmt, .context = tally});
}

static void tally_value(Tally *tally, Expr *expr) {
  walk_expr(&expr, &(Visitor){tally_expr, .context = tally});
}

static void tally_axis(Tally *tally, const Kernel *kernel, const Axis *axis) {
  const Range *range = &axis->range;
  bool is_strided = !equals_constant(range->step, range->descending ? -1 : 1), moves = false;
  for (const Axis *outer = kernel->axes.items; outer < axis; outer++)
    moves |= expr_mentions(range->first, outer->range.counter) ||
             expr_mentions(range->last, outer->range.counter);
  add_parts(tally, PART_LOOP, 1);
  if (is_strided)
    tally_division(tally, OP_REMAINDER, range->counter->type, axis->at);
  if (is_strided || moves) {
    tally_value(tally, range->first);
    tally_value(tally, range->last);
    tally_value(tally, range->step);
  }
}

static void tally_dimension(Tally *tally, const Dimension *dimension, Position at) {
  add_parts(tally, PART_DIMENSION, 1);
  tally->estimate.stack_bytes += FRAME_BYTES_PER_ACCESS;
  if (dimension->period) {
    add_parts(tally, PART_WRAP, 1);
    tally_value(tally, dimension->period);
    tally_division(tally, OP_REMAINDER, basic_type(TYPE_INT), at);
  }
}

KernelEstimate estimate_kernel(Arena *arena, const Kernel *kernel, const ChipBinding *binding) {
  Tally tally = {arena, binding, .estimate = {.stack_bytes = FRAME_BYTES}};
  add_parts(&tally, PART_FUNCTION, 1);
  tally_tree(&tally, kernel->local_body);
  /* Bounds and periods are worked out ahead of the inner loop. */
  long cycles = tally.estimate.cycles;
  EACH (axis, kernel->axes)
    tally_axis(&tally, kernel, axis);
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions)
      tally_dimension(&tally, dimension, kernel->at);
  tally.estimate.cycles = cycles;
  tally.estimate.hidden_stack_bytes += tally.library_stack_bytes;
  tally.estimate.stack_bytes += tally.estimate.hidden_stack_bytes;
  return tally.estimate;
}

KernelEstimate combined_estimate(Arena *arena, const KernelEstimate *first,
                                 const KernelEstimate *second) {
  KernelEstimate both = {.code_bytes = first->code_bytes + second->code_bytes,
                         .stack_bytes = first->stack_bytes > second->stack_bytes
                                            ? first->stack_bytes
                                            : second->stack_bytes};
  EACH (use, first->software)
    add_software(arena, &both.software, *use);
  EACH (use, second->software)
    add_software(arena, &both.software, *use);
  return both;
}

static bool is_shared_earlier(SoftwareUses uses, const SoftwareUse *use, const int *shared) {
  for (const SoftwareUse *earlier = uses.items; earlier < use; earlier++)
    for (const int *const *other = earlier->routine->shared_bytes; *other; other++)
      if (*other == shared)
        return true;
  return false;
}

long software_bytes(const KernelEstimate *estimate) {
  long bytes = 0;
  EACH (use, estimate->software) {
    bytes += use->routine->bytes;
    for (const int *const *shared = use->routine->shared_bytes; *shared; shared++)
      bytes += is_shared_earlier(estimate->software, use, *shared) ? 0 : **shared;
  }
  return bytes;
}

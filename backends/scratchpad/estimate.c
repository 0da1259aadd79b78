#include "backends/scratchpad/estimate.h"

#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

/* Fitted to GCC 12 for Epiphany at -O2. */
enum {
  KERNEL_BYTES = 160,
  DIMENSION_BYTES = 24,
  LOOP_BYTES = 96,
  NODE_BYTES = 6,
  ACCESS_BYTES = 12,
  CALL_BYTES = 24,
  FRAME_BYTES = 256,
  FRAME_BYTES_PER_ACCESS = 8,
  RECURSION_BYTES = 2048
};

typedef struct {
  Arena *arena;
  const ChipBinding *binding;
  KernelEstimate estimate;
  LIST(const void *) counted; /* routines and tables */
  LIST(const Function *) callers;
} Tally;

static void add_software(Arena *arena, SoftwareUses *uses, SoftwareUse use) {
  EACH (known, *uses)
    if (strcmp(known->name, use.name) == 0)
      return;
  APPEND(arena, *uses, use);
}

static void use_software(Tally *tally, const char *name, Position at, bool is_function) {
  const SoftwareRoutine *routine = tally->binding->software;
  while (routine && routine->name && strcmp(routine->name, name) != 0)
    routine++;
  if (!routine || (!routine->name && !is_function))
    return;
  tally->estimate.code_bytes += CALL_BYTES;
  tally->estimate.cycles += routine->cycles;
  if (routine->bytes)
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

static void tally_operation(Tally *tally, Operator op, const Type *type, const Expr *expr) {
  long divisor;
  bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
  if (is_double(type))
    use_software(tally, "double arithmetic", expr->at, false);
  if (is_complex(type) && (divides || op == OP_MULTIPLY))
    use_software(tally, "complex multiplication and division", expr->at, false);
  if (!divides || (is_integer(type) && is_constant(expr->binary.right, &divisor) &&
                   (divisor & (divisor - 1)) == 0))
    return;
  use_software(tally,
               is_double(type)       ? "double division"
               : !is_integer(type)   ? "float division"
               : type_size(type) > 4 ? "64-bit division"
                                     : "integer division",
               expr->at, false);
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
  if (is_math_function(function)) {
    use_software(tally, function->name, call->at, true);
    if (is_double(call->type))
      use_software(tally, "double arithmetic", call->at, false);
    return;
  }
  tally->estimate.code_bytes += CALL_BYTES;
  EACH (caller, tally->callers)
    if (*caller == function)
      tally->estimate.stack_bytes += RECURSION_BYTES;
  if (!is_new(tally, function))
    return;
  tally->estimate.code_bytes += KERNEL_BYTES;
  tally->estimate.stack_bytes += FRAME_BYTES;
  APPEND(tally->arena, tally->callers, function);
  tally_tree(tally, function->body);
  tally->callers.count--;
}

static bool tally_expr(Expr **slot, void *context) {
  Tally *tally = context;
  KernelEstimate *estimate = &tally->estimate;
  const Expr *expr = *slot;
  estimate->code_bytes += type_size(expr->type) > 4 ? 2 * NODE_BYTES : NODE_BYTES;
  estimate->has_pointer_members |= has_pointer_member(expr->type);
  if (expr->kind == EXPR_ACCESS) {
    estimate->code_bytes += ACCESS_BYTES;
    estimate->stack_bytes += FRAME_BYTES_PER_ACCESS;
    estimate->cycles++;
  } else if (expr->kind == EXPR_CALL) {
    tally_call(tally, expr);
  } else if (expr->kind == EXPR_VARIABLE && expr->variable->constant &&
             is_new(tally, expr->variable)) {
    estimate->code_bytes += type_size(expr->type);
  } else if (expr->kind == EXPR_CAST &&
             is_double(expr->type) != is_double(expr->unary.operand->type)) {
    use_software(tally, "double arithmetic", expr->at, false);
  } else if ((expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
             is_arithmetic(expr->binary.left->type) && is_arithmetic(expr->binary.right->type)) {
    const Type *left = expr->binary.left->type, *right = expr->binary.right->type;
    estimate->cycles += expr->binary.op != OP_NONE;
    if (expr->binary.op != OP_NONE || !same_type(left, right))
      tally_operation(tally, expr->binary.op, common_type(left, right), expr);
  }
  return true;
}

static bool tally_stmt(Stmt **slot, void *context) {
  KernelEstimate *estimate = &((Tally *)context)->estimate;
  const Stmt *stmt = *slot;
  if (stmt->kind == STMT_DECLARE) {
    long bytes = type_size(stmt->declare.symbol->type);
    estimate->has_variable_arrays |= bytes < 0;
    estimate->stack_bytes += bytes < 0 ? 0 : bytes;
  } else if (stmt->kind != STMT_EXPR && stmt->kind != STMT_BLOCK) {
    estimate->code_bytes += stmt->kind == STMT_IF ? CALL_BYTES : LOOP_BYTES;
  }
  return true;
}

static void tally_tree(Tally *tally, Stmt *stmt) {
  walk_stmt(&stmt, &(Visitor){tally_expr, .stmt = tally_stmt, .context = tally});
}

KernelEstimate estimate_kernel(Arena *arena, const Kernel *kernel, const ChipBinding *binding) {
  Tally tally = {arena, binding,
                 .estimate = {.code_bytes = KERNEL_BYTES, .stack_bytes = FRAME_BYTES}};
  tally_tree(&tally, kernel->local_body);
  EACH (axis, kernel->axes) {
    tally.estimate.code_bytes += LOOP_BYTES;
    if (!equals_constant(axis->range.step, axis->range.descending ? -1 : 1))
      use_software(
          &tally, type_size(axis->range.counter->type) > 4 ? "64-bit division" : "integer division",
          axis->at, false);
  }
  EACH (operand, kernel->operands)
    EACH (dimension, operand->dimensions) {
      tally.estimate.code_bytes += DIMENSION_BYTES + (dimension->period ? 4 * LOOP_BYTES : 0);
      tally.estimate.stack_bytes += FRAME_BYTES_PER_ACCESS;
    }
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

long software_bytes(const KernelEstimate *estimate) {
  long bytes = 0;
  EACH (use, estimate->software)
    bytes += use->routine->bytes;
  return bytes;
}

/* `a[i][j + 1]` becomes `*(s = i, t = j + 1, (T *)acc2mncl_check_access(&site, a, &a[s][t], s,
   ...))`, which is still an lvalue and evaluates each part once. */
#include "backends/check/instrument.h"

#include "ir/build.h"
#include "ir/library.h"
#include "ir/printer.h"
#include "ir/walk.h"

#include <string.h>

typedef struct {
  const Function *original;
  Function *copy;
} Routine;

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  bool is_fortran;
  Function *check_access;
  Instrumented result;
  LIST(Routine) routines;
  /* Of the body being rewritten. */
  bool is_in_routine, is_atomic;
  Symbols own;
  Stmts temporaries;
  Position at;
} Rewriter;

/* One access, as it is taken apart. */
typedef struct {
  Expr *set_up; /* assigns its temporaries; may be NULL */
  Expr *base;
  Exprs subscripts; /* three for each, as acc2mncl_check_access takes them */
} Path;

static bool rewrite_expr(Expr **slot, void *context);

static void rewrite(Rewriter *rewriter, Expr **slot) {
  walk_expr(slot, &(Visitor){rewrite_expr, .context = rewriter});
}

static Expr *in_order(Arena *arena, Expr *first, Expr *second) {
  return first ? new_binary(arena, OP_COMMA, first, second) : second;
}

/* Appends `temporary = value` to the set-up, and returns the temporary. */
static Expr *held(Rewriter *rewriter, Expr **set_up, const Type *type, Expr *value) {
  Arena *arena = rewriter->arena;
  Symbol *temporary =
      new_local(arena, format(arena, "held%d", rewriter->temporaries.count), type, value->at);
  APPEND(arena, rewriter->temporaries, new_declare(arena, temporary, NULL));
  *set_up =
      in_order(arena, *set_up, new_assign(arena, OP_NONE, new_variable(arena, temporary), value));
  return new_variable(arena, temporary);
}

/* The array or record that the element or member lies in; NULL if it is reached by a pointer. */
static Expr *container_of(const Expr *expr) {
  if (expr->kind == EXPR_MEMBER)
    return expr->member.base;
  return expr->kind == EXPR_INDEX && expr->index.base->type->kind == TYPE_ARRAY ? expr->index.base
                                                                                : NULL;
}

static bool is_shared_variable(const Rewriter *rewriter, const Symbol *symbol) {
  if (symbol->constant || contains_symbol(rewriter->own, symbol))
    return false;
  return rewriter->is_in_routine ? symbol->storage == STORAGE_GLOBAL
                                 : symbol->type->kind == TYPE_ARRAY &&
                                       contains_symbol(rewriter->kernel->parameters, symbol);
}

static bool is_shared_memory(const Rewriter *rewriter, const Expr *expr) {
  if (expr->kind == EXPR_MEMBER)
    return is_shared_memory(rewriter, expr->member.base);
  if (expr->kind == EXPR_INDEX && expr->index.base->type->kind == TYPE_ARRAY)
    return is_shared_memory(rewriter, expr->index.base);
  return expr->kind == EXPR_INDEX ||
         (expr->kind == EXPR_VARIABLE && is_shared_variable(rewriter, expr->variable));
}

/* The lower bound of the dimension that `index` subscripts, if the kernel knows it. */
static Expr *origin_of(const Rewriter *rewriter, const Expr *index) {
  int slower = 0;
  const Expr *root = index->index.base;
  for (; root->kind == EXPR_INDEX; root = root->index.base)
    slower++;
  Exprs origins = root->kind == EXPR_VARIABLE ? root->variable->origins : (Exprs){0};
  const Expr *origin = slower < origins.count ? origins.items[origins.count - 1 - slower] : NULL;
  Symbols used = {0};
  collect_expr_symbols(rewriter->arena, origin, &used);
  EACH (symbol, used)
    if (rewriter->is_in_routine || !contains_symbol(rewriter->kernel->parameters, *symbol))
      origin = NULL;
  return origin ? copy_expr(rewriter->arena, origin)
                : new_integer(rewriter->arena, rewriter->is_fortran);
}

static void add_subscript(Rewriter *rewriter, Path *path, Expr *index, int position) {
  Arena *arena = rewriter->arena;
  const Type *wide = basic_type(TYPE_LONG);
  rewrite(rewriter, &index->index.subscript);
  index->index.subscript = held(rewriter, &path->set_up, wide, index->index.subscript);
  Expr *stride = new_size_of(arena, index->type);
  Expr *values[] = {copy_expr(arena, index->index.subscript),
                    stride ? stride : new_integer(arena, 0), origin_of(rewriter, index)};
  for (int i = 0; i < COUNT_OF(values) && path->subscripts.count < 3 * MAX_RANK; i++) {
    APPEND(arena, path->subscripts, NULL);
    Expr **at = &path->subscripts.items[position + i];
    memmove(at + 1, at, (path->subscripts.count - 1 - position - i) * sizeof *at);
    *at = NEW(arena, Expr, EXPR_CAST, wide, index->at, .unary = {OP_NONE, values[i]});
  }
}

static const char *follow_pointer(Rewriter *rewriter, Path *path, Expr **pointer) {
  Arena *arena = rewriter->arena;
  const char *text = describe_expr(arena, *pointer);
  const Type *type = (*pointer)->type;
  bool is_primary = (*pointer)->kind == EXPR_VARIABLE || (*pointer)->kind == EXPR_MEMBER ||
                    (*pointer)->kind == EXPR_INDEX;
  rewrite(rewriter, pointer);
  if ((*pointer)->kind != EXPR_VARIABLE) {
    const Type *untyped = pointer_type(arena, basic_type(TYPE_VOID));
    *pointer = new_cast(arena, type, held(rewriter, &path->set_up, untyped, *pointer));
  }
  path->base = copy_expr(arena, *pointer);
  return is_primary ? text : format(arena, "(%s)", text);
}

/* Moves the lvalue's subscripts into temporaries, and returns its text with tabs for them. */
static const char *take_apart(Rewriter *rewriter, Path *path, Expr *lvalue) {
  Arena *arena = rewriter->arena;
  if (lvalue->kind == EXPR_VARIABLE) {
    Expr *variable = copy_expr(arena, lvalue);
    path->base = is_indexable(lvalue->type) ? variable : new_unary(arena, OP_ADDRESS, variable);
    return lvalue->variable->name;
  }
  if (lvalue->kind == EXPR_MEMBER) {
    Expr *record = lvalue->member.base;
    return format(arena, "%s%s%s", take_apart(rewriter, path, record),
                  rewriter->is_fortran ? "%" : ".",
                  record->type->record.fields.items[lvalue->member.field].name);
  }
  Expr *container = container_of(lvalue);
  const char *text = container ? take_apart(rewriter, path, container)
                               : follow_pointer(rewriter, path, &lvalue->index.base);
  int count = path->subscripts.count, position = count;
  /* Fortran lists an array's fastest subscript first. */
  bool is_prepended = rewriter->is_fortran && container && container->kind == EXPR_INDEX;
  for (const Expr *outer = container; is_prepended && outer && outer->kind == EXPR_INDEX;
       outer = container_of(outer))
    position -= position ? 3 : 0;
  add_subscript(rewriter, path, lvalue, position);
  if (path->subscripts.count == count)
    return text;
  if (is_prepended)
    return format(arena, "%.*s,\t)", (int)strlen(text) - 1, text);
  return format(arena, rewriter->is_fortran ? "%s(\t)" : "%s[\t]", text);
}

static void wrap_access(Rewriter *rewriter, Expr **slot, bool loads, bool stores) {
  Arena *arena = rewriter->arena;
  Expr *lvalue = *slot;
  Path path = {0};
  const char *element = take_apart(rewriter, &path, lvalue);
  const char *name =
      format(arena, "acc2mncl_%s_site%d", rewriter->kernel->name, rewriter->result.sites.count);
  Position at = lvalue->at.file && lvalue->at.line ? lvalue->at : rewriter->at;
  APPEND(arena, rewriter->result.sites,
         (AccessSite){name, at, element, path.subscripts.count / 3, lvalue->type, loads, stores,
                      rewriter->is_atomic});
  Exprs arguments = {0};
  Symbol *site = new_local(arena, name, basic_type(TYPE_INT), at);
  APPEND(arena, arguments, new_unary(arena, OP_ADDRESS, new_variable(arena, site)));
  APPEND(arena, arguments, path.base);
  APPEND(arena, arguments, new_unary(arena, OP_ADDRESS, lvalue));
  EACH (value, path.subscripts)
    APPEND(arena, arguments, *value);
  Expr *address = new_cast(arena, pointer_type(arena, lvalue->type),
                           new_call(arena, rewriter->check_access, arguments));
  *slot = new_index(arena, in_order(arena, path.set_up, address), new_integer(arena, 0));
}

/* An lvalue whose own memory is not used may still have loads in its subscripts and pointers. */
static void rewrite_within(Rewriter *rewriter, Expr **slot) {
  Expr *expr = *slot;
  if (expr->kind == EXPR_MEMBER)
    rewrite_within(rewriter, &expr->member.base);
  else if (expr->kind == EXPR_INDEX)
    walk_expr_children(expr, &(Visitor){rewrite_expr, .context = rewriter});
  else if (expr->kind != EXPR_VARIABLE)
    rewrite(rewriter, slot);
}

static bool is_part_of_complex(const Expr *expr) {
  return expr->kind == EXPR_UNARY && (expr->unary.op == OP_REAL || expr->unary.op == OP_IMAGINARY);
}

static void rewrite_access(Rewriter *rewriter, Expr **slot, bool loads, bool stores) {
  Expr *expr = *slot;
  if (is_part_of_complex(expr))
    rewrite_access(rewriter, &expr->unary.operand, loads, stores);
  else if (expr->type->kind == TYPE_ARRAY || !is_shared_memory(rewriter, expr))
    rewrite_within(rewriter, slot);
  else if (expr->kind == EXPR_MEMBER &&
           expr->member.base->type->record.fields.items[expr->member.field].bit_width)
    wrap_access(rewriter, &expr->member.base, loads, stores);
  else
    wrap_access(rewriter, slot, loads, stores);
}

/* The right side goes first, so that its loads are not taken to follow the store. */
static void rewrite_assignment(Rewriter *rewriter, Expr **slot) {
  Expr *assignment = *slot, *set_up = NULL, **value = &assignment->binary.right;
  bool is_shared = is_shared_memory(rewriter, assignment->binary.left);
  rewrite(rewriter, value);
  if (is_shared && is_arithmetic((*value)->type) && (*value)->kind != EXPR_INTEGER)
    *value = held(rewriter, &set_up, (*value)->type, *value);
  rewrite_access(rewriter, &assignment->binary.left, assignment->binary.op != OP_NONE, true);
  *slot = in_order(rewriter->arena, set_up, assignment);
}

static Stmt *rewritten_body(Rewriter *rewriter, const Stmt *body);

static Function *routine_copy(Rewriter *rewriter, const Function *original) {
  EACH (routine, rewriter->routines)
    if (routine->original == original)
      return routine->copy;
  Function *copy = NEW(rewriter->arena, Function, .name = NULL);
  *copy = *original;
  copy->name = format(rewriter->arena, "checked_%s", original->name);
  APPEND(rewriter->arena, rewriter->routines, (Routine){original, copy});
  Rewriter inner = *rewriter;
  inner.is_in_routine = true;
  inner.is_atomic = false;
  copy->body = rewritten_body(&inner, original->body);
  rewriter->result = inner.result;
  rewriter->routines = inner.routines;
  return copy;
}

static void rewrite_callee(Rewriter *rewriter, Expr *call) {
  const Function *function = call->call.function;
  if (function->body)
    call->call.function = routine_copy(rewriter, function);
  else if (!is_math_function(function) && strcmp(function->name, "acc_on_device") != 0)
    rewriter->result.calls_outside = true;
}

static bool rewrite_expr(Expr **slot, void *context) {
  Rewriter *rewriter = context;
  Expr *expr = *slot;
  if (expr->kind == EXPR_ASSIGN)
    rewrite_assignment(rewriter, slot);
  else if (stored_lvalue(expr))
    rewrite_access(rewriter, &expr->unary.operand, true, true);
  else if (expr->kind == EXPR_UNARY && expr->unary.op == OP_ADDRESS)
    rewrite_within(rewriter, &expr->unary.operand);
  else if (expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER || expr->kind == EXPR_VARIABLE)
    rewrite_access(rewriter, slot, true, false);
  else if (expr->kind != EXPR_CALL)
    return true;
  if (expr->kind == EXPR_CALL)
    rewrite_callee(rewriter, expr);
  return expr->kind == EXPR_CALL;
}

static bool rewrite_stmt(Stmt **slot, void *context) {
  Rewriter *rewriter = context;
  Stmt *stmt = *slot;
  if (stmt->at.file && stmt->at.line)
    rewriter->at = stmt->at;
  if (stmt->kind != STMT_DIRECTIVE || !stmt->directed.body)
    return true;
  /* One thread runs the copy, so a directive has nothing to do in it. */
  bool was_atomic = rewriter->is_atomic;
  rewriter->is_atomic |= stmt->directed.directive->kind == DIRECTIVE_ATOMIC;
  *slot = stmt->directed.body;
  walk_stmt(slot, &(Visitor){rewrite_expr, .stmt = rewrite_stmt, .context = rewriter});
  rewriter->is_atomic = was_atomic;
  return false;
}

static Stmt *rewritten_body(Rewriter *rewriter, const Stmt *body) {
  Stmt *copy = copy_stmt(rewriter->arena, body);
  rewriter->temporaries = (Stmts){0};
  walk_stmt(&copy, &(Visitor){rewrite_expr, .stmt = rewrite_stmt, .context = rewriter});
  return new_sequence(rewriter->arena, new_block(rewriter->arena, body->at, rewriter->temporaries),
                      copy);
}

Instrumented instrument_kernel(const Unit *unit, const Kernel *kernel) {
  Arena *arena = unit->arena;
  Rewriter rewriter = {arena, kernel, unit->language == LANGUAGE_FORTRAN, .at = kernel->at};
  rewriter.check_access =
      NEW(arena, Function, "acc2mncl_check_access",
          .result = pointer_type(arena, basic_type(TYPE_VOID)), .is_variadic = true);
  EACH (result, kernel->results)
    APPEND(arena, rewriter.own, result->symbol);
  Stmt *body = rewritten_body(&rewriter, kernel->body);
  rewriter.result.body = body;
  return rewriter.result;
}

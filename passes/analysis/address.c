/* Reads an element's address as a pointer and the dimensions that its type declares. */
#include "passes/analysis/nest.h"

#include "ir/build.h"
#include "ir/kernel.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

static bool add_dimension(Nest *nest, Access *access, const Type *indexed) {
  const Expr *size = new_size_of(nest->algebra.arena, indexed_type(indexed));
  const Expr *extent = indexed->kind == TYPE_ARRAY ? indexed->array.length : NULL;
  if (!size || is_variant_expr(nest, size))
    return false;
  APPEND(nest->algebra.arena, access->subscripts,
         (Subscript){.stride = polynomial_of(&nest->algebra, size), .extent = extent});
  return true;
}

/* `j == 0 ? at : at - n`, with `at = j * n + i`, moves along j only: it is `at - n` plus n times
   `j == 0 ? 1 : 0`. That leaves the strides in sight. Returns the value as it is if it is not so.
 */
static Polynomial factor_choice(Nest *nest, const Access *access, Polynomial value, int atom) {
  Algebra *algebra = &nest->algebra;
  const Expr *choice = algebra->atoms.items[atom];
  if (choice->kind != EXPR_CONDITIONAL || !is_pure(choice))
    return value;
  Polynomial then = polynomial_of(algebra, choice->conditional.then),
             otherwise = polynomial_of(algebra, choice->conditional.otherwise);
  for (const Loop *loop = access->context.loop; loop; loop = loop->outer) {
    Polynomial stride = coefficient_of(
        algebra, has_atom(otherwise, loop->counter) ? otherwise : then, loop->counter);
    Polynomial jump = difference(algebra, then, otherwise),
               steps = divide_exactly(algebra, &jump, stride);
    bool is_flat =
        !same_polynomial(stride, constant_polynomial(algebra, 1)) ||
        !is_invariant(nest, replace_atom(algebra, otherwise, loop->counter, (Polynomial){0}));
    if (!stride.count || jump.count || !is_flat ||
        !expr_mentions(choice->conditional.condition, loop->stmt->loop.range.counter))
      continue;
    Expr *step =
        new_conditional(algebra->arena, choice->conditional.condition,
                        polynomial_expr(algebra, steps, false), new_integer(algebra->arena, 0));
    return replace_atom(
        algebra, value, atom,
        add_scaled(algebra, otherwise, 1, product(algebra, stride, polynomial_of(algebra, step))));
  }
  return value;
}

static bool advance(Nest *nest, Access *access, long sign, const Expr *amount) {
  Subscript *last = &access->subscripts.items[access->subscripts.count - 1];
  Polynomial written = polynomial_of(&nest->algebra, amount), value = written;
  EACH (term, written)
    if (term->degree == 1)
      value = factor_choice(nest, access, value, term->atoms[0]);
  last->value = add_scaled(&nest->algebra, last->value, sign, value);
  return true;
}

bool flatten(Nest *nest, Access *access, const Type *element) {
  Algebra *algebra = &nest->algebra;
  const Expr *size = new_size_of(algebra->arena, element);
  if (!size || is_variant_expr(nest, size))
    return false;
  Polynomial offset = {0}, stride = polynomial_of(algebra, size);
  EACH (subscript, access->subscripts)
    offset = add_scaled(algebra, offset, 1, product(algebra, subscript->stride, subscript->value));
  Polynomial value = divide_exactly(algebra, &offset, stride);
  access->subscripts = (Subscripts){0};
  APPEND(algebra->arena, access->subscripts, (Subscript){stride, value, NULL});
  return !offset.count;
}

static const RowTable *row_table(Nest *nest, Symbol *table) {
  EACH (known, nest->row_tables)
    if (known->table == table)
      return known;
  Arena *arena = nest->algebra.arena;
  APPEND(arena, nest->row_tables,
         (RowTable){table,
                    new_local(arena, format(arena, "%s_rows", table->name),
                              indexed_type(table->type), table->at),
                    new_local(arena, format(arena, "%s_pitch", table->name), basic_type(TYPE_LONG),
                              table->at)});
  return &nest->row_tables.items[nest->row_tables.count - 1];
}

static bool read_row(Nest *nest, Access *access, const Expr *row) {
  Algebra *algebra = &nest->algebra;
  const Expr *base = row->index.base;
  long size = type_size(row->type->pointee);
  if (base->kind != EXPR_VARIABLE || is_variant_expr(nest, base) || size <= 0)
    return false;
  const RowTable *table = row_table(nest, base->variable);
  access->pointer = table->rows;
  add_symbol(algebra->arena, &nest->guessed, table->rows);
  Polynomial pitch =
      scaled(algebra, polynomial_of(algebra, new_variable(algebra->arena, table->pitch)), size);
  APPEND(algebra->arena, access->subscripts,
         (Subscript){pitch, polynomial_of(algebra, row->index.subscript), NULL});
  return add_dimension(nest, access, row->type);
}

static bool read_element(Nest *nest, Access *access, const Expr *element);

/* Afterwards the last dimension counts what `pointer` points at. */
static bool read_pointer(Nest *nest, Access *access, const Expr *pointer) {
  if (!is_indexable(pointer->type))
    return false;
  const Type *pointee = indexed_type(pointer->type);
  switch (pointer->kind) {
  case EXPR_VARIABLE:
    access->pointer = pointer->variable;
    return !is_variant_expr(nest, pointer) && add_dimension(nest, access, pointer->type);
  case EXPR_BINARY: {
    Operator op = pointer->binary.op;
    bool is_left = is_indexable(pointer->binary.left->type);
    return op <= OP_SUBTRACT &&
           read_pointer(nest, access, is_left ? pointer->binary.left : pointer->binary.right) &&
           advance(nest, access, op == OP_ADD ? 1 : -1,
                   is_left ? pointer->binary.right : pointer->binary.left);
  }
  case EXPR_INDEX:
    if (pointer->type->kind == TYPE_POINTER)
      return read_row(nest, access, pointer);
    return read_element(nest, access, pointer) && add_dimension(nest, access, pointer->type);
  case EXPR_UNARY:
    return pointer->unary.op == OP_ADDRESS && read_element(nest, access, pointer->unary.operand) &&
           flatten(nest, access, pointee);
  case EXPR_CAST:
    return read_pointer(nest, access, pointer->unary.operand) && flatten(nest, access, pointee);
  default:
    return false;
  }
}

static bool read_element(Nest *nest, Access *access, const Expr *element) {
  return element->kind == EXPR_INDEX && read_pointer(nest, access, element->index.base) &&
         advance(nest, access, 1, element->index.subscript);
}

/* A subscript such as `k++` can be moved as a whole, but not taken apart. */
static bool keeps_side_effects(const Access *access) {
  const Expr *subscript = access->source->index.subscript;
  return !has_side_effects(access->source) ||
         (access->source->index.base->kind == EXPR_VARIABLE && stored_lvalue(subscript) &&
          stored_lvalue(subscript)->kind == EXPR_VARIABLE);
}

bool read_address(Nest *nest, Access *access) {
  return keeps_side_effects(access) && read_element(nest, access, access->source) &&
         access->subscripts.count <= MAX_RANK;
}

#include "passes/analysis/polynomial.h"

#include "ir/build.h"
#include "ir/walk.h"

/* Past these a product stays one atom, which bounds the work on hostile input. */
enum { MAX_PRODUCT_TERMS = 256, MAX_DIVISION_STEPS = 64 };
enum { HASH_MULTIPLIER = 1 << 20 };
static const long largest_coefficient = 1L << 40;

static int compare_terms(const Term *left, const Term *right) {
  if (left->degree != right->degree)
    return right->degree - left->degree;
  for (int index = 0; index < left->degree; index++)
    if (left->atoms[index] != right->atoms[index])
      return left->atoms[index] - right->atoms[index];
  return 0;
}

static long wrapping_product(long left, long right) {
  return (long)((unsigned long)left * right);
}

Polynomial term_polynomial(Algebra *algebra, Term term) {
  return term.coefficient ? (Polynomial){arena_copy(algebra->arena, &term, sizeof term), 1}
                          : (Polynomial){0};
}

Polynomial constant_polynomial(Algebra *algebra, long value) {
  return term_polynomial(algebra, (Term){.coefficient = value});
}

Polynomial add_scaled(Algebra *algebra, Polynomial left, long factor, Polynomial right) {
  if (!right.count)
    return left;
  Polynomial sum = {.items =
                        arena_allocate(algebra->arena, (left.count + right.count) * sizeof(Term))};
  for (int from_left = 0, from_right = 0; from_left < left.count || from_right < right.count;) {
    int order = from_left == left.count ? 1
                : from_right == right.count
                    ? -1
                    : compare_terms(&left.items[from_left], &right.items[from_right]);
    Term term = order <= 0 ? left.items[from_left] : right.items[from_right];
    unsigned long coefficient = order <= 0 ? left.items[from_left++].coefficient : 0;
    if (order >= 0)
      coefficient += wrapping_product(factor, right.items[from_right++].coefficient);
    term.coefficient = (long)coefficient;
    if (coefficient)
      sum.items[sum.count++] = term;
  }
  return sum;
}

Polynomial difference(Algebra *algebra, Polynomial left, Polynomial right) {
  return add_scaled(algebra, left, -1, right);
}

Polynomial plus_constant(Algebra *algebra, Polynomial polynomial, long value) {
  return add_scaled(algebra, polynomial, 1, constant_polynomial(algebra, value));
}

Polynomial scaled(Algebra *algebra, Polynomial polynomial, long factor) {
  return add_scaled(algebra, (Polynomial){0}, factor, polynomial);
}

static Polynomial atom_polynomial(Algebra *algebra, const Expr *expr) {
  int atom = 0;
  while (atom < algebra->atoms.count && !same_expr(algebra->atoms.items[atom], expr))
    atom++;
  if (atom == algebra->atoms.count)
    APPEND(algebra->arena, algebra->atoms, copy_expr(algebra->arena, expr));
  return term_polynomial(algebra, (Term){1, 1, {atom}});
}

static Term term_product(const Term *left, const Term *right) {
  Term term = {.coefficient = wrapping_product(left->coefficient, right->coefficient)};
  for (int from_left = 0, from_right = 0; from_left < left->degree || from_right < right->degree;) {
    bool takes_left =
        from_right == right->degree ||
        (from_left < left->degree && left->atoms[from_left] < right->atoms[from_right]);
    term.atoms[term.degree++] = takes_left ? left->atoms[from_left++] : right->atoms[from_right++];
  }
  return term;
}

static bool is_too_large_a_product(Polynomial left, Polynomial right) {
  return left.count && right.count &&
         (left.count * right.count > MAX_PRODUCT_TERMS ||
          left.items[0].degree + right.items[0].degree > MAX_DEGREE);
}

Polynomial product(Algebra *algebra, Polynomial left, Polynomial right) {
  if (!left.count || !right.count)
    return (Polynomial){0};
  if (is_too_large_a_product(left, right))
    return atom_polynomial(algebra, new_binary(algebra->arena, OP_MULTIPLY,
                                               polynomial_expr(algebra, left, true),
                                               polynomial_expr(algebra, right, true)));
  Polynomial total = {0};
  EACH (first, left)
    EACH (second, right)
      total = add_scaled(algebra, total, 1, term_polynomial(algebra, term_product(first, second)));
  return total;
}

static const Expr *table_element(const Expr *expr) {
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable->constant;
  long index;
  const Expr *table = expr->kind == EXPR_INDEX && is_constant(expr->index.subscript, &index)
                          ? table_element(expr->index.base)
                          : NULL;
  return table && table->kind == EXPR_AGGREGATE && index >= 0 && index < table->elements.count
             ? table->elements.items[index]
             : NULL;
}

static bool is_small_constant(const Expr *expr, long *value) {
  if (!is_constant(expr, value) &&
      !(is_integer(expr->type) && is_constant(table_element(expr), value)))
    return false;
  if (expr->type->kind == TYPE_UNSIGNED && *value > (1L << 32) - (1L << 16))
    *value -= 1L << 32;
  return *value<largest_coefficient && * value> - largest_coefficient;
}

Polynomial comparison_margin(Algebra *algebra, const Expr *test, bool holds) {
  Operator op = test->binary.op;
  Polynomial excess = difference(algebra, polynomial_of(algebra, test->binary.left),
                                 polynomial_of(algebra, test->binary.right));
  bool is_greater = (op >= OP_GREATER) == holds,
       is_strict = (op == OP_LESS || op == OP_GREATER) == holds;
  return plus_constant(algebra, scaled(algebra, excess, is_greater ? 1 : -1), -is_strict);
}

/* `i >= n ? n - 1 : i` as a minimum, and the like; or NULL. */
static const Expr *as_extreme(Algebra *algebra, const Expr *expr) {
  const Expr *test = expr->kind == EXPR_CONDITIONAL ? expr->conditional.condition : NULL;
  if (!test || test->kind != EXPR_BINARY || test->binary.op < OP_LESS ||
      test->binary.op > OP_GREATER_EQUAL || !is_integer(expr->type) || is_unsigned(expr->type) ||
      has_side_effects(expr))
    return NULL;
  const Type *compared = common_type(test->binary.left->type, test->binary.right->type);
  if (!is_integer(compared) || is_unsigned(compared))
    return NULL;
  Expr *then = expr->conditional.then, *otherwise = expr->conditional.otherwise;
  Polynomial gain =
      difference(algebra, polynomial_of(algebra, then), polynomial_of(algebra, otherwise));
  Polynomial margin = comparison_margin(algebra, test, true);
  long gap;
  for (int sign = -1; sign <= 1; sign += 2)
    if (differ_by_constant(algebra, scaled(algebra, gain, sign), margin, &gap) &&
        (gap == 0 || gap == 1))
      return new_binary(algebra->arena, sign < 0 ? OP_MIN : OP_MAX, then, otherwise);
  return NULL;
}

static Polynomial exact_polynomial(Algebra *algebra, const Expr *expr) {
  long value;
  if (is_small_constant(expr, &value))
    return constant_polynomial(algebra, value);
  if (expr->kind == EXPR_CAST && is_integer(expr->unary.operand->type) &&
      expr->type->kind >= TYPE_INT && is_integer(expr->type))
    return polynomial_of(algebra, expr->unary.operand);
  const Expr *extreme = as_extreme(algebra, expr);
  if (extreme)
    return atom_polynomial(algebra, extreme);
  if (expr->kind == EXPR_UNARY && expr->unary.op == OP_NEGATE)
    return scaled(algebra, polynomial_of(algebra, expr->unary.operand), -1);
  if (expr->kind != EXPR_BINARY || !is_integer(expr->binary.left->type) ||
      !is_integer(expr->binary.right->type))
    return atom_polynomial(algebra, expr);
  Operator op = expr->binary.op;
  bool shifts =
      op == OP_SHIFT_LEFT && is_constant(expr->binary.right, &value) && value >= 0 && value < 32;
  if (op > OP_MULTIPLY && !shifts)
    return atom_polynomial(algebra, expr);
  Polynomial left = polynomial_of(algebra, expr->binary.left);
  if (shifts)
    return scaled(algebra, left, 1L << value);
  Polynomial right = polynomial_of(algebra, expr->binary.right);
  if (op == OP_MULTIPLY && is_too_large_a_product(left, right))
    return atom_polynomial(algebra, expr);
  return op == OP_MULTIPLY ? product(algebra, left, right)
                           : add_scaled(algebra, left, op == OP_ADD ? 1 : -1, right);
}

/* A 32-bit value with so large a multiplier is a hash, which is meant to wrap round. */
Polynomial polynomial_of(Algebra *algebra, const Expr *expr) {
  Polynomial polynomial = exact_polynomial(algebra, expr);
  bool may_wrap = expr->type->kind == TYPE_UNSIGNED ||
                  (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT);
  EACH (term, polynomial)
    if (may_wrap && term->degree &&
        (term->coefficient > HASH_MULTIPLIER || term->coefficient < -HASH_MULTIPLIER))
      return atom_polynomial(algebra, expr);
  return polynomial;
}

static Expr *term_expr(const Algebra *algebra, const Term *term, long coefficient, bool is_wide) {
  Arena *arena = algebra->arena;
  Expr *expr = new_integer(arena, coefficient);
  bool multiplies = term->degree > 1 || coefficient != 1;
  for (int index = 0; index < term->degree; index++) {
    Expr *factor = copy_expr(arena, algebra->atoms.items[term->atoms[index]]);
    if (is_unsigned(common_type(factor->type, factor->type)) ||
        (is_wide && multiplies && index == 0))
      factor = new_cast(arena, basic_type(TYPE_LONG), factor);
    expr = new_binary(arena, OP_MULTIPLY, expr, factor);
  }
  return expr;
}

Expr *polynomial_expr(const Algebra *algebra, Polynomial polynomial, bool is_wide) {
  Arena *arena = algebra->arena;
  Expr *sum = NULL;
  EACH (term, polynomial)
    if (!sum)
      sum = term->coefficient == -1 && term->degree
                ? new_unary(arena, OP_NEGATE, term_expr(algebra, term, 1, is_wide))
                : term_expr(algebra, term, term->coefficient, is_wide);
    else if (term->coefficient < 0)
      sum = new_binary(arena, OP_SUBTRACT, sum,
                       term_expr(algebra, term, wrapping_product(-1, term->coefficient), is_wide));
    else
      sum = new_binary(arena, OP_ADD, sum, term_expr(algebra, term, term->coefficient, is_wide));
  return sum ? sum : new_integer(arena, 0);
}

static bool divide_term(const Term *dividend, const Term *divisor, Term *quotient) {
  if (divisor->coefficient != -1 && dividend->coefficient % divisor->coefficient)
    return false;
  *quotient = (Term){.coefficient = divisor->coefficient == -1
                                        ? wrapping_product(-1, dividend->coefficient)
                                        : dividend->coefficient / divisor->coefficient};
  int matched = 0;
  for (int index = 0; index < dividend->degree; index++)
    if (matched < divisor->degree && divisor->atoms[matched] == dividend->atoms[index])
      matched++;
    else
      quotient->atoms[quotient->degree++] = dividend->atoms[index];
  return matched == divisor->degree;
}

Polynomial divide_exactly(Algebra *algebra, Polynomial *dividend, Polynomial divisor) {
  Polynomial quotient = {0};
  for (int index = 0, steps = 0;
       divisor.count && index < dividend->count && steps < MAX_DIVISION_STEPS; index++) {
    Term term;
    if (!divide_term(&dividend->items[index], &divisor.items[0], &term))
      continue;
    Polynomial part = term_polynomial(algebra, term);
    quotient = add_scaled(algebra, quotient, 1, part);
    *dividend = difference(algebra, *dividend, product(algebra, part, divisor));
    index = -1;
    steps++;
  }
  return quotient;
}

long constant_part(Polynomial polynomial) {
  const Term *last = polynomial.count ? &polynomial.items[polynomial.count - 1] : NULL;
  return last && !last->degree ? last->coefficient : 0;
}

bool is_constant_polynomial(Polynomial polynomial, long *value) {
  *value = constant_part(polynomial);
  return !polynomial.count || !polynomial.items[0].degree;
}

bool differ_by_constant(Algebra *algebra, Polynomial left, Polynomial right, long *gap) {
  return is_constant_polynomial(difference(algebra, left, right), gap);
}

bool same_polynomial(Polynomial left, Polynomial right) {
  if (left.count != right.count)
    return false;
  for (int index = 0; index < left.count; index++)
    if (left.items[index].coefficient != right.items[index].coefficient ||
        compare_terms(&left.items[index], &right.items[index]))
      return false;
  return true;
}

bool term_has_atom(const Term *term, int atom) {
  for (int index = 0; index < term->degree; index++)
    if (term->atoms[index] == atom)
      return true;
  return false;
}

bool has_atom(Polynomial polynomial, int atom) {
  EACH (term, polynomial)
    if (term_has_atom(term, atom))
      return true;
  return false;
}

Polynomial coefficient_of(Algebra *algebra, Polynomial polynomial, int atom) {
  Polynomial coefficient = {0};
  Term quotient;
  EACH (term, polynomial)
    if (divide_term(term, &(Term){1, 1, {atom}}, &quotient))
      coefficient = add_scaled(algebra, coefficient, 1, term_polynomial(algebra, quotient));
  return coefficient;
}

Polynomial replace_atom(Algebra *algebra, Polynomial polynomial, int atom, Polynomial value) {
  Polynomial change = difference(algebra, value, term_polynomial(algebra, (Term){1, 1, {atom}}));
  return add_scaled(algebra, polynomial, 1,
                    product(algebra, coefficient_of(algebra, polynomial, atom), change));
}

const Expr *sole_atom(const Algebra *algebra, Polynomial polynomial) {
  const Term *term = polynomial.count == 1 ? polynomial.items : NULL;
  return term && term->degree == 1 && term->coefficient == 1 ? algebra->atoms.items[term->atoms[0]]
                                                             : NULL;
}

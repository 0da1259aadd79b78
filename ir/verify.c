/* Walks a unit by its shapes. Each node must be complete, and is then checked against the rules
   that the IR's headers state. Types and symbols are checked before their first user is, which
   also finds those that contain themselves. */
#include "ir/verify.h"

#include "ir/shape.h"
#include "ir/type.h"

#include <ctype.h>
#include <string.h>

enum { UNCHECKED = 0, BEING_CHECKED = -1 }; /* then a shared node's mark is its height */

/* What encloses a node. */
typedef struct {
  const Region *region;
  const Kernel *kernel;
  const Function *function;
  bool can_break, can_continue, in_switch;
  int depth;
  Position at;
} Place;

typedef struct {
  Arena *arena;
  const Unit *unit;
  SharedNode *shared;
  const char *fault;
} Verifier;

const char *plain_stem(Arena *arena, const char *name) {
  char *stem = format(arena, "%s", name);
  for (char *letter = stem; *letter; letter++)
    if (isascii(*letter) && !isalnum(*letter) && (letter == stem || !strchr(" +-.", *letter)))
      *letter = '_';
  return *stem ? stem : "program";
}

static bool is_identifier(const char *name) {
  for (const char *letter = name; letter && *letter; letter++)
    if (isascii(*letter) && !isalnum(*letter) && !strchr("_$\\", *letter))
      return false;
  return name && *name && !isdigit((unsigned char)*name);
}

static bool is_lvalue(const Expr *expr) {
  if (expr->kind == EXPR_UNARY && (expr->unary.op == OP_REAL || expr->unary.op == OP_IMAGINARY))
    return is_lvalue(expr->unary.operand);
  return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
         expr->kind == EXPR_FETCH || expr->kind == EXPR_ACCESS || expr->kind == EXPR_AGGREGATE ||
         expr->kind == EXPR_STRING;
}

static bool is_scalar(const Expr *expr) {
  return is_arithmetic(expr->type) || is_indexable(expr->type);
}

static const char *check_type(const Type *type) {
  if (type->kind == TYPE_ARRAY && type->array.element->kind == TYPE_VOID)
    return "an array of void";
  if (type->kind == TYPE_ARRAY && type->array.length && !is_integer(type->array.length->type))
    return "an array's length is not an integer";
  if (is_record(type) && (type->record.size < 0 || type->record.alignment < 0))
    return "a record has a negative size or alignment";
  return NULL;
}

static const char *check_unary(const Expr *expr) {
  if (expr->unary.op == OP_ADDRESS && expr->type->kind != TYPE_POINTER)
    return "an address is not a pointer";
  if (expr->unary.op == OP_ADDRESS || expr->unary.op >= OP_PRE_INCREMENT)
    return is_lvalue(expr->unary.operand) ? NULL : "an operand is not an lvalue";
  return is_scalar(expr->unary.operand) ? NULL : "an operand is not a scalar";
}

static const char *check_binary(const Expr *expr) {
  const Expr *left = expr->binary.left, *right = expr->binary.right;
  Operator op = expr->binary.op;
  if (expr->kind == EXPR_ASSIGN && !is_lvalue(left))
    return "an assignment's target is not an lvalue";
  if (op == OP_NONE || op == OP_COMMA)
    return NULL;
  if (op >= OP_REMAINDER && op <= OP_BIT_XOR &&
      !(is_integer(left->type) && is_integer(right->type)))
    return "an operand is not an integer";
  return is_scalar(left) && is_scalar(right) ? NULL : "an operand is not a scalar";
}

static const char *check_access(const Expr *expr, const Kernel *kernel) {
  if (!kernel || expr->access.operand < 0 || expr->access.operand >= kernel->operands.count)
    return "an access names no operand";
  const Operand *operand = &kernel->operands.items[expr->access.operand];
  return expr->access.subscripts.count == operand->dimensions.count
             ? NULL
             : "an access does not have its operand's rank";
}

static const char *check_expr(const Expr *expr, const Place *place) {
  switch (expr->kind) {
  case EXPR_UNARY:
    return check_unary(expr);
  case EXPR_BINARY:
  case EXPR_ASSIGN:
    return check_binary(expr);
  case EXPR_FLOAT:
    return is_arithmetic(expr->type) && *expr->spelling ? NULL : "a constant is not a number";
  case EXPR_VARIABLE:
    return expr->type->kind == expr->variable->type->kind ||
                   (is_indexable(expr->type) && is_indexable(expr->variable->type))
               ? NULL
               : "a variable is used with another type than its own";
  case EXPR_CALL:
    return expr->call.arguments.count == expr->call.function->parameters.count ||
                   expr->call.function->is_variadic || !expr->call.function->body
               ? NULL
               : "a call has the wrong number of arguments";
  case EXPR_INDEX:
    if (!is_indexable(expr->index.base->type) || !is_integer(expr->index.subscript->type))
      return "a subscript needs a pointer or an array, and an integer";
    return indexed_type(expr->index.base->type)->kind == expr->type->kind
               ? NULL
               : "an element does not have its array's element type";
  case EXPR_MEMBER:
    return is_record(expr->member.base->type) && expr->member.field >= 0 &&
                   expr->member.field < expr->member.base->type->record.fields.count
               ? NULL
               : "a member is not in its record";
  case EXPR_FETCH:
    return place->kernel ? "a kernel has a fetch" : NULL;
  case EXPR_ACCESS:
    return check_access(expr, place->kernel);
  default:
    return NULL;
  }
}

static const char *check_directed(const Stmt *stmt) {
  DirectiveKind kind = stmt->directed.directive->kind;
  if (kind == DIRECTIVE_CACHE || kind == DIRECTIVE_REFLECT)
    return stmt->directed.body ? "a standalone directive has a body" : NULL;
  if (kind == DIRECTIVE_LOOP || kind == DIRECTIVE_ATOMIC)
    return stmt->directed.body ? NULL : "a construct has no body";
  return "a directive cannot stand in a region";
}

static const char *check_launch(const Kernel *kernel, const Region *region) {
  if (!region)
    return "a launch is outside a region's control code";
  EACH (listed, region->kernels) {
    if (*listed == kernel)
      return NULL;
  }
  return "a launched kernel is not among its region's";
}

static const char *check_stmt(const Stmt *stmt, const Place *place) {
  switch (stmt->kind) {
  case STMT_IF:
    return is_scalar(stmt->branch.condition) ? NULL : "a condition is not a scalar";
  case STMT_CASE:
    return place->in_switch ? NULL : "a case is outside a switch";
  case STMT_BREAK:
    return place->can_break ? NULL : "a break is outside a loop or a switch";
  case STMT_CONTINUE:
    return place->can_continue ? NULL : "a continue is outside a loop";
  case STMT_RETURN:
    return place->function ? NULL : "a return is outside a function";
  case STMT_DIRECTIVE:
    return check_directed(stmt);
  case STMT_LAUNCH:
    return check_launch(stmt->kernel, place->region);
  default:
    return NULL;
  }
}

static const char *check_range(const Range *range) {
  return is_integer(range->counter->type) && is_integer(range->first->type) &&
                 is_integer(range->last->type) && is_integer(range->step->type)
             ? NULL
             : "a loop's counter or bound is not an integer";
}

static const char *check_operand(const Operand *operand, const Kernel *kernel) {
  if (!is_indexable(operand->pointer->type) || operand->dimensions.count > MAX_RANK)
    return "an operand is not an array of a possible rank";
  EACH (dimension, operand->dimensions) {
    if (dimension->kind != DIMENSION_IRREGULAR && (!dimension->lower || !dimension->upper))
      return "a regular dimension has no bounds";
    if (dimension->kind == DIMENSION_FOLLOWS &&
        (dimension->axis < 0 || dimension->axis >= kernel->axes.count || !dimension->shift ||
         !dimension->below || !dimension->above))
      return "a dimension follows no axis, or has no offsets";
  }
  return NULL;
}

static const char *check_kernel(const Kernel *kernel) {
  if (kernel->axes.count > MAX_AXES)
    return "a kernel has too many axes";
  EACH (operand, kernel->operands) {
    const char *fault = check_operand(operand, kernel);
    if (fault)
      return fault;
  }
  return NULL;
}

static bool is_reduction_operator(Operator op) {
  return op == OP_ADD || op == OP_MULTIPLY || (op >= OP_BIT_AND && op <= OP_OR) || op == OP_MIN ||
         op == OP_MAX || op == OP_EQUAL || op == OP_NOT_EQUAL || op == OP_PICK;
}

static const char *check_clause(const Clause *clause) {
  if (clause->kind == CLAUSE_REDUCTION && !is_reduction_operator(clause->op))
    return "a reduction has no operator that reduces";
  if (clause->kind == CLAUSE_DIVISION && !clause->layer)
    return "a division has no layer";
  if (clause->kind > CLAUSE_REDUCTION)
    return NULL;
  EACH (item, clause->items) {
    if (!item->designator.text && !item->designator.expr)
      return "a clause's item names nothing";
  }
  return NULL;
}

static const char *check_piece(const Piece *piece) {
  if (piece->kind == PIECE_REGION)
    return piece->region->directive->kind <= DIRECTIVE_SERIAL ? NULL
                                                              : "a region is no compute construct";
  if (piece->kind != PIECE_BEGIN && piece->kind != PIECE_DIRECTIVE)
    return NULL;
  DirectiveKind kind = piece->directive->kind;
  bool has_block = kind == DIRECTIVE_DATA || kind == DIRECTIVE_HOST_DATA;
  return kind > DIRECTIVE_LOOP && has_block == (piece->kind == PIECE_BEGIN)
             ? NULL
             : "a directive is in the wrong kind of piece";
}

static const char *check_unit(const Unit *unit) {
  if (!is_identifier(unit->tag) || strcmp(plain_stem(unit->arena, unit->stem), unit->stem) != 0)
    return "the tag or the stem is not a plain name";
  int open = 0;
  EACH (piece, unit->pieces) {
    open += (piece->kind == PIECE_BEGIN) - (piece->kind == PIECE_END);
    if (open < 0)
      break;
  }
  return open == 0 ? NULL : "the constructs' beginnings and ends do not pair";
}

static const char *check_rules(const Shape *shape, const void *node, const Place *place) {
  if (shape == &expr_shape)
    return check_expr(node, place);
  if (shape == &stmt_shape)
    return check_stmt(node, place);
  if (shape->is_named && !is_identifier(*(const char *const *)node))
    return "a name is not an identifier";
  if (shape == &type_shape)
    return check_type(node);
  if (shape == &range_shape)
    return check_range(node);
  if (shape == &kernel_shape)
    return check_kernel(node);
  if (shape == &result_shape)
    return is_reduction_operator(((const Result *)node)->op) ? NULL : "a result cannot be combined";
  if (shape == &clause_shape)
    return check_clause(node);
  if (shape == &piece_shape)
    return check_piece(node);
  return shape == &document_shape ? check_unit(&((const Document *)node)->unit) : NULL;
}

static void note_fault(Verifier *verifier, const Place *place, const char *fault) {
  if (fault && !verifier->fault)
    verifier->fault = place->at.file ? format(verifier->unit->arena, "%s, near %s:%d", fault,
                                              place->at.file, place->at.line)
                                     : format(verifier->unit->arena, "%s", fault);
}

static Place place_inside(const Shape *shape, const void *node, Place place) {
  place.depth++;
  if (shape == &region_shape)
    place.region = node;
  if (shape == &function_shape)
    place.function = node;
  if (shape == &kernel_shape) {
    place.kernel = node;
    place.can_continue = true;
  }
  if (shape == &stmt_shape) {
    StmtKind kind = ((const Stmt *)node)->kind;
    place.can_continue |= kind == STMT_LOOP || kind == STMT_FOR || kind == STMT_DO;
    place.can_break |= kind >= STMT_LOOP && kind <= STMT_SWITCH;
    place.in_switch |= kind == STMT_SWITCH;
  }
  return place;
}

/* These return the node's height. */
static int visit(Verifier *verifier, const Shape *shape, const void *node, Place outer);

static int visit_shared(Verifier *verifier, SharedNode *entry, const Place *outer) {
  if (entry->mark == BEING_CHECKED) {
    note_fault(verifier, outer, "a type or a symbol contains itself");
  } else if (entry->mark == UNCHECKED) {
    entry->mark = BEING_CHECKED;
    entry->mark =
        visit(verifier, entry->shape, entry->node, (Place){.depth = outer->depth, .at = outer->at});
  }
  return entry->mark;
}

static int visit_reference(Verifier *verifier, const Slot *slot, const void *node,
                           const Shape *shape, const Place *place) {
  const void *target = MEMBER(void *, node, slot);
  bool is_type = slot->shape == &type_shape;
  if (!target || (is_type && ((const Type *)target)->kind < TYPE_POINTER))
    return 0;
  SharedNode *entry = shared_entry(verifier->arena, &verifier->shared, slot->shape, target);
  /* Functions, and records behind pointers, may lead back here, so they wait their turn. */
  bool waits = is_type ? shape == &type_shape && ((const Type *)node)->kind == TYPE_POINTER &&
                             is_record(target)
                       : slot->shape != &symbol_shape;
  return waits ? 0 : visit_shared(verifier, entry, place);
}

static int visit_slot(Verifier *verifier, const Slot *slot, const void *node, const Shape *shape,
                      Place *place) {
  bool is_pointer = slot->kind >= SLOT_STRING && slot->kind != SLOT_EMBEDDED;
  if (is_required(slot) && is_pointer && !MEMBER(void *, node, slot)) {
    note_fault(verifier, place,
               format(verifier->arena, "some %s lacks its %s", shape->name,
                      slot->name ? slot->name : "contents"));
    return 0;
  }
  if (slot->kind == SLOT_POSITION && MEMBER(Position, node, slot).file)
    place->at = MEMBER(Position, node, slot);
  if (slot->kind == SLOT_REFERENCE)
    return visit_reference(verifier, slot, node, shape, place);
  int height = 0;
  for (int index = 0, count = slot->shape ? child_count(slot, node) : 0; index < count; index++) {
    int below = visit(verifier, slot->shape, child_at(slot, node, index), *place);
    height = below > height ? below : height;
  }
  return height;
}

static int visit(Verifier *verifier, const Shape *shape, const void *node, Place outer) {
  const Variant *variant = node ? variant_of(shape, node) : NULL;
  if (!node || (shape->variants && !variant))
    note_fault(verifier, &outer,
               format(verifier->arena, "some %s is of no known kind", shape->name));
  if (outer.depth > MAX_IR_DEPTH)
    note_fault(verifier, &outer, "nodes are nested too deeply");
  if (verifier->fault || !node)
    return 1;
  Place place = place_inside(shape, node, outer);
  const Slot *lists[] = {shape->slots, variant ? variant->slots : NULL};
  int height = 0;
  for (int list = 0; list < COUNT_OF(lists); list++)
    EACH_SLOT(slot, lists[list]) {
      int below = visit_slot(verifier, slot, node, shape, &place);
      height = below > height ? below : height;
    }
  if (!verifier->fault)
    note_fault(verifier, &place,
               height > MAX_IR_DEPTH ? "nodes are nested too deeply"
                                     : check_rules(shape, node, &place));
  return height + 1;
}

const char *verify_unit(const Unit *unit) {
  Verifier verifier = {.arena = arena_create(), .unit = unit};
  visit(&verifier, &document_shape, &(Document){.unit = *unit}, (Place){0});
  for (SharedNode *entry = verifier.shared; entry; entry = entry->hh.next)
    visit_shared(&verifier, entry, &(Place){0});
  HASH_CLEAR(hh, verifier.shared);
  arena_destroy(verifier.arena);
  return verifier.fault;
}

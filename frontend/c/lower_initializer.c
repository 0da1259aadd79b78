/* Initialiser lists, as in C17 6.7.9: designators are followed and omitted braces put back. */
#include "frontend/c/lower.h"

#include <string.h>

enum { MAX_ELEMENTS = 1 << 20 };

/* An aggregate that is being filled, and the place of its next element. */
typedef struct {
  Expr *aggregate;
  long next;
} Level;

typedef LIST(Level) Levels;

static bool is_aggregate(const Type *type) {
  return type->kind == TYPE_ARRAY || is_record(type);
}

static const Type *element_type(const Type *type, long index) {
  return type->kind == TYPE_ARRAY ? type->array.element : type->record.fields.items[index].type;
}

static long element_count(const Type *type) {
  long count = MAX_ELEMENTS;
  if (type->kind == TYPE_ARRAY)
    is_constant(type->array.length, &count);
  else
    count = type->record.fields.count;
  return count;
}

static Expr *zero_of(Arena *arena, const Type *type) {
  return is_aggregate(type) ? NEW(arena, Expr, EXPR_AGGREGATE, .type = type)
                            : new_integer(arena, 0);
}

/* The slot for the level's next element, after zeros for any that were passed over. */
static Expr **next_slot(Lowering *lowering, CXCursor at, const Level *level) {
  Expr *aggregate = level->aggregate;
  if (level->next >= MAX_ELEMENTS)
    refuse(lowering, at, "device code may initialise at most %d elements", MAX_ELEMENTS);
  if (aggregate->type->kind == TYPE_UNION && level->next > 0)
    refuse(lowering, at, "device code cannot initialise this member of a union by name");
  while (aggregate->elements.count <= level->next)
    APPEND(lowering->arena, aggregate->elements,
           zero_of(lowering->arena, element_type(aggregate->type, aggregate->elements.count)));
  return &aggregate->elements.items[level->next];
}

static Level *innermost(const Levels *levels) {
  return &levels->items[levels->count - 1];
}

static void enter_element(Lowering *lowering, CXCursor at, Levels *levels) {
  Expr **slot = next_slot(lowering, at, innermost(levels));
  if ((*slot)->kind != EXPR_AGGREGATE)
    refuse(lowering, at, "device code cannot initialise a part of an element a second time");
  APPEND(lowering->arena, *levels, (Level){*slot, 0});
}

/* Leaves the aggregates that are full. False once the outermost is. */
static bool find_room(Levels *levels) {
  for (;;) {
    Level *level = innermost(levels);
    const Type *type = level->aggregate->type;
    while (is_record(type) && level->next < type->record.fields.count &&
           is_padding(&type->record.fields.items[level->next]))
      level->next++;
    if (level->next < (type->kind == TYPE_UNION ? 1 : element_count(type)))
      return true;
    if (--levels->count == 0)
      return false;
    innermost(levels)->next++;
  }
}

static void follow_designator(Lowering *lowering, CXCursor designator, Levels *levels) {
  Level *level = innermost(levels);
  if (designator.kind != CXCursor_MemberRef) {
    if (!is_constant(lower_expr(lowering, designator), &level->next))
      refuse(lowering, designator, "expected a constant");
    return;
  }
  const char *name = spelling_of(lowering->syntax, designator);
  for (int field; find_member(level->aggregate->type, name, &field); level = innermost(levels)) {
    level->next = field;
    if (strcmp(level->aggregate->type->record.fields.items[field].name, name) == 0)
      return;
    enter_element(lowering, designator, levels);
  }
}

/* Moves to the place that `.x[2] = value` names, and returns the value. */
static CXCursor follow_designators(Lowering *lowering, CXCursor element, Levels *levels) {
  Cursors parts = children_of(lowering->syntax, element);
  CXCursor value = parts.items[--parts.count];
  const char *text = lowering->syntax->source->text;
  if (memmem(text + begin_of(element), begin_of(value) - begin_of(element), "...", 3))
    refuse(lowering, element, "device code cannot initialise a range of elements");
  levels->count = 1;
  EACH (designator, parts) {
    bool is_anonymous =
        designator->kind == CXCursor_MemberRef && !*spelling_of(lowering->syntax, *designator);
    if (is_anonymous)
      continue;
    follow_designator(lowering, *designator, levels);
    if (designator + 1 < parts.items + parts.count)
      enter_element(lowering, *designator, levels);
  }
  return value;
}

static bool is_designated(const Lowering *lowering, CXCursor element) {
  return element.kind == CXCursor_UnexposedExpr &&
         clang_getCursorType(element).kind == CXType_Void &&
         children_of(lowering->syntax, element).count >= 2;
}

static bool initialises_whole(const Expr *value, const Type *type) {
  if (type->kind == TYPE_ARRAY)
    return value->kind == EXPR_STRING && is_integer(type->array.element);
  return !is_record(type) || value->type == type;
}

static void place_value(Lowering *lowering, CXCursor cursor, Levels *levels) {
  Level *level = innermost(levels);
  const Type *type = element_type(level->aggregate->type, level->next);
  Expr *value = lower_initializer(lowering, cursor, type);
  while (cursor.kind != CXCursor_InitListExpr && !initialises_whole(value, type)) {
    enter_element(lowering, cursor, levels);
    if (!find_room(levels))
      return;
    level = innermost(levels);
    type = element_type(level->aggregate->type, level->next);
  }
  *next_slot(lowering, cursor, level) = value;
  level->next++;
}

/* The IR's lists have no designators, so `{.second = 1}` for a union becomes an assignment. NULL
   for other initialisers. */
static Expr *lower_union_member(Lowering *lowering, CXCursor element, const Type *type) {
  Arena *arena = lowering->arena;
  Cursors parts = children_of(lowering->syntax, element);
  int field;
  if (!is_designated(lowering, element) || parts.count != 2 ||
      !find_member(type, spelling_of(lowering->syntax, parts.items[0]), &field) || field == 0 ||
      is_aggregate(element_type(type, field)))
    return NULL;
  Symbol *whole = hoist_temporary(lowering, "initialised", type, element);
  Expr *value = lower_initializer(lowering, parts.items[1], element_type(type, field));
  Expr *member = new_member(arena, new_variable(arena, whole), field);
  return new_binary(arena, OP_COMMA, new_assign(arena, OP_NONE, member, value),
                    new_variable(arena, whole));
}

Expr *lower_initializer(Lowering *lowering, CXCursor cursor, const Type *type) {
  if (cursor.kind != CXCursor_InitListExpr)
    return lower_expr(lowering, cursor);
  Cursors elements = children_of(lowering->syntax, cursor);
  bool is_braced_string =
      elements.count == 1 && type->kind == TYPE_ARRAY && is_integer(type->array.element) &&
      bare_expression(lowering->syntax, elements.items[0]).kind == CXCursor_StringLiteral;
  if (elements.count > 0 && (!is_aggregate(type) || is_braced_string))
    return lower_initializer(lowering, elements.items[0], type);
  Expr *whole = type->kind == TYPE_UNION && elements.count == 1
                    ? lower_union_member(lowering, elements.items[0], type)
                    : NULL;
  if (whole)
    return whole;

  whole = zero_of(lowering->arena, type);
  whole->at = cursor_position(lowering, cursor);
  Levels levels = {0};
  APPEND(lowering->arena, levels, (Level){whole, 0});
  EACH (element, elements) {
    if (is_designated(lowering, *element))
      place_value(lowering, follow_designators(lowering, *element, &levels), &levels);
    else if (levels.count > 0 && find_room(&levels))
      place_value(lowering, *element, &levels);
  }
  return whole;
}

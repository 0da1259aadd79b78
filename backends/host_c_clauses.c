/* Describes a directive's data clauses, divisions and shadows to the runtime. Sizes are written
   with `sizeof`, so the host's compiler has the last word on them. */
#include "backends/host_c.h"

#include "ir/process.h"
#include "ir/type.h"
#include "ir/walk.h"

#include <string.h>

/* The user's expression, in parentheses unless it is a name with subscripts and members. */
static const char *host_operand(Arena *arena, const char *text) {
  int depth = 0;
  for (const char *next = text; *next; next++) {
    depth += (*next == '[') - (*next == ']');
    if (strncmp(next, "->", 2) == 0)
      next++;
    else if (depth == 0 && strchr(" !%&()*+,-/:<=>?^|~", *next))
      return format(arena, "(%s)", text);
  }
  return text;
}

/* A name in the text may be a macro for any expression. */
static const char *argument_operand(Arena *arena, Argument argument) {
  const Expr *expr = argument.expr;
  bool is_tight = expr && (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX ||
                           expr->kind == EXPR_MEMBER);
  return is_tight ? host_operand(arena, argument.text) : format(arena, "(%s)", argument.text);
}

const char *host_address(Arena *arena, const char *text, const Type *type) {
  return format(arena, "(void *)%s%s", is_indexable(type) ? "" : "&", text);
}

static const char *length_text(Arena *arena, const Expr *length) {
  return length->kind == EXPR_VARIABLE && length->variable->is_host_value
             ? length->variable->host_text
             : describe_expr(arena, length);
}

/* An item as the runtime takes it. */
typedef struct {
  Strings sections;
  const char *element_bytes;
  bool is_guessed; /* its length is only what a parameter was declared with */
} Shape;

static const char *size_text(Arena *arena, const char *object, const Type *type) {
  return type->kind == TYPE_VOID ? "1" : format(arena, "sizeof %s", object);
}

static const char *section_length(Arena *arena, Section section, const Expr *extent) {
  if (section.length.text)
    return section.length.text;
  const char *whole = length_text(arena, extent);
  return section.lower.text ? format(arena, "%s - %s", host_operand(arena, whole),
                                     argument_operand(arena, section.lower))
                            : whole;
}

/* Dimensions that the clause leaves out are whole, as far as the type gives their extents. */
static Shape shape_of(Arena *arena, const Item *item) {
  const Symbol *symbol = item_symbol(item);
  const char *object = argument_operand(arena, item->designator);
  const Type *type = item->type;
  Shape shape = {0};
  for (int rank = 0; is_indexable(type) && rank < MAX_RANK; rank++) {
    Section section = rank < item->sections.count ? item->sections.items[rank] : (Section){0};
    const Expr *extent = type->kind == TYPE_ARRAY ? type->array.length : NULL;
    if (rank == 0 && symbol && symbol->declared_length && !section.length.text) {
      extent = symbol->declared_length;
      shape.is_guessed = true;
    }
    if (!extent && !section.length.text)
      break;
    type = indexed_type(type);
    object = format(arena, "%s[0]", object);
    APPEND(arena, shape.sections,
           format(arena, "{%s, %s, %s, %d}", section.lower.text ? section.lower.text : "0",
                  section_length(arena, section, extent), size_text(arena, object, type),
                  type->kind == TYPE_POINTER && rank + 1 < item->sections.count));
  }
  bool is_unbounded = shape.sections.count == 0 && is_indexable(type);
  shape.element_bytes = is_unbounded ? "0" : size_text(arena, object, type);
  return shape;
}

/* `(type[]){first, ..., last}` as several arguments, so that lines can break between them. */
static void append_array(Arena *arena, Strings *arguments, const char *type, Strings elements) {
  if (elements.count == 0)
    APPEND(arena, *arguments, "0");
  for (int i = 0; i < elements.count; i++)
    APPEND(arena, *arguments,
           format(arena, "%s%s%s", i == 0 ? format(arena, "(%s[]){", type) : "", elements.items[i],
                  i == elements.count - 1 ? "}" : ""));
}

/* A local pointer reaches regions by value, so only other pointers have device copies to attach. */
static bool may_be_attached(const Clause *clause, const Item *item) {
  const Expr *expr = item->designator.expr;
  if (item->type->kind != TYPE_POINTER || !expr)
    return false;
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable->storage == STORAGE_GLOBAL || clause->kind == CLAUSE_ATTACH ||
           clause->kind == CLAUSE_DETACH;
  return expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER;
}

static bool gives_device_copy(const Directive *declare, const Symbol *pointer) {
  EACH (clause, declare->clauses)
    EACH (item, clause->items)
      if (item_symbol(item) == pointer && item->sections.count == 0 && action_of(clause->kind) &&
          clause->kind != CLAUSE_PRESENT)
        return true;
  return false;
}

/* A bare pointer usually stands for its data. But `declare` gives a global one a device copy, which
   `update` can set and later clauses attach their data to. */
static bool names_pointer_itself(const Unit *unit, const Directive *directive, const Item *item) {
  const Symbol *symbol = item_symbol(item);
  if (!symbol || symbol->storage != STORAGE_GLOBAL || symbol->type->kind != TYPE_POINTER ||
      item->sections.count > 0 ||
      (directive->kind != DIRECTIVE_DECLARE && directive->kind != DIRECTIVE_UPDATE))
    return false;
  EACH (piece, unit->pieces)
    if (piece->kind == PIECE_DIRECTIVE && piece->directive->kind == DIRECTIVE_DECLARE &&
        gives_device_copy(piece->directive, symbol))
      return true;
  return false;
}

static void note_data(HostFile *file, const char *scope, const Directive *directive,
                      const Clause *clause, const Item *item) {
  Arena *arena = file->arena;
  const char *object = argument_operand(arena, item->designator);
  const char *base = host_address(arena, object, item->type);
  const char *holder = may_be_attached(clause, item) ? format(arena, "(void *)&%s", object) : "0";
  Shape shape = shape_of(arena, item);
  if (names_pointer_itself(file->unit, directive, item)) {
    shape.element_bytes = size_text(arena, object, item->type);
    base = holder;
    holder = "0";
  }
  Strings arguments = {0};
  APPEND_WORDS(arena, &arguments, scope,
               action_text(arena, directive, clause, shape.is_guessed, " | "),
               quoted(arena, item->designator.text), base, holder, shape.element_bytes,
               format(arena, "%d", shape.sections.count));
  append_array(arena, &arguments, "acc2mncl_section", shape.sections);
  host_call(file, "acc2mncl_data", arguments);
}

static const char *or_zero(Argument argument) {
  return argument.text ? argument.text : "0";
}

static void note_layout(HostFile *file, const char *scope, const Clause *clause, const Item *item) {
  Arena *arena = file->arena;
  const char *base = host_address(arena, argument_operand(arena, item->designator), item->type);
  Strings arguments = {0}, numbers = {0};
  EACH (parts, item->parts)
    APPEND(arena, numbers, or_zero(*parts));
  EACH (width, item->widths)
    APPEND_WORDS(arena, &numbers, or_zero(width->below), or_zero(width->above));
  if (clause->kind == CLAUSE_DIVISION)
    APPEND_WORDS(arena, &arguments, scope, quoted(arena, item->designator.text), base,
                 quoted(arena, clause->layer));
  else
    APPEND_WORDS(arena, &arguments, scope, base);
  APPEND(arena, arguments, format(arena, "%d", item->parts.count + item->widths.count));
  append_array(arena, &arguments, "long", numbers);
  host_call(file, clause->kind == CLAUSE_DIVISION ? "acc2mncl_divide" : "acc2mncl_shadow",
            arguments);
}

void note_clauses(HostFile *file, const char *scope, const Directive *directive) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items) {
      if (action_of(clause->kind))
        note_data(file, scope, directive, clause, item);
      else if (clause->kind == CLAUSE_DIVISION || clause->kind == CLAUSE_SHADOW)
        note_layout(file, scope, clause, item);
    }
}

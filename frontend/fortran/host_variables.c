/* The host's variables as symbols. Bounds that are not constant become host values. An allocatable
   or pointer component that the region reaches by a fixed path becomes a symbol of its own, so that
   passes see a plain array. */
#include "frontend/fortran/lower.h"

#include <string.h>

static Expr *host_number(Lowering *lowering, const char *name, const char *text) {
  Symbol *symbol = NEW(lowering->arena, Symbol, name, basic_type(TYPE_LONG), lowering->at,
                       STORAGE_HOST, text, .is_host_value = true);
  return new_variable(lowering->arena, symbol);
}

static Expr *ask_host(Lowering *lowering, const Value *array, const char *name,
                      const char *question, int dimension) {
  Arena *arena = lowering->arena;
  bool is_intrinsic = strcmp(question, "extent") != 0 && strcmp(question, "pitch") != 0;
  return host_number(lowering, format(arena, "%s_%s%d", name, question, dimension + 1),
                     format(arena,
                            is_intrinsic ? "acc2mncl_%s(%s, %d, 8)" : "acc2mncl_%s(%s, %d_8)",
                            question, array->host_text, dimension + 1));
}

static void measure(Lowering *lowering, Value *array, const char *name, const Entity *entity) {
  EACH (bounds, entity->bounds) {
    int dimension = array->rank++;
    long lower, upper;
    bool has_lower = constant_bound(bounds->lower, &lower);
    array->lower[dimension] =
        has_lower ? integer(lowering, lower) : ask_host(lowering, array, name, "lbound", dimension);
    if (has_lower && constant_bound(bounds->upper, &upper))
      array->extent[dimension] = integer(lowering, upper < lower ? 0 : upper - lower + 1);
    else if (entity->shape != SHAPE_ASSUMED_SIZE || bounds->upper)
      array->extent[dimension] =
          ask_host(lowering, array, name, is_record(array->type) ? "size" : "extent", dimension);
  }
}

static bool may_be_strided(const Entity *entity) {
  return (entity->shape == SHAPE_ASSUMED || entity->shape == SHAPE_DEFERRED) &&
         !has_attribute(entity, "ALLOCATABLE") && !has_attribute(entity, "CONTIGUOUS");
}

static bool may_point_elsewhere(const Entity *entity) {
  return has_attribute(entity, "POINTER") || has_attribute(entity, "ASSOCIATE-VAR") ||
         has_attribute(entity, "CRAY-POINTEE") || is_equivalenced(entity);
}

/* An array that no other name can reach has an array type, which tells the passes so. Rows of a
   section lie as far apart as those of the array that it was cut from. */
static void give_type(Lowering *lowering, Symbol *symbol, const Value *array,
                      const Entity *entity) {
  Arena *arena = lowering->arena;
  symbol->type = array->type;
  for (int dimension = 0; dimension + 1 < array->rank; dimension++)
    symbol->type = array_type(arena, symbol->type,
                              may_be_strided(entity) && !is_record(array->type)
                                  ? ask_host(lowering, array, symbol->name, "pitch", dimension)
                                  : copy_expr(arena, array->extent[dimension]));
  if (!array->rank)
    return;
  Expr *rows = copy_expr(arena, array->extent[array->rank - 1]);
  if (rows && !may_point_elsewhere(entity)) {
    symbol->type = array_type(arena, symbol->type, rows);
  } else {
    symbol->type = pointer_type(arena, symbol->type);
    symbol->declared_length = rows;
  }
}

static Value *new_host_value(Lowering *lowering, const Entity *root, const Entity *entity,
                             const char *name, const char *text) {
  Arena *arena = lowering->arena;
  Value *value = typed_value(lowering, entity);
  value->host_text = text;
  value->host_entity = entity;
  value->host_root = root;
  measure(lowering, value, name, entity);
  Symbol *symbol = value->host_symbol =
      NEW(arena, Symbol, name, .at = lowering->at, .storage = STORAGE_HOST,
          .host_text = strcmp(name, text) == 0 ? NULL : text);
  give_type(lowering, symbol, value, entity);
  place_value(lowering, value, new_variable(arena, symbol));
  note_origins(lowering, value);
  value->is_contiguous = !may_be_strided(entity);
  if (has_attribute(entity, "OPTIONAL"))
    value->presence = host_inquiry(lowering, value, "present");
  if (may_point_elsewhere(entity) || has_attribute(entity, "TARGET") ||
      has_attribute(root, "TARGET") || has_attribute(root, "POINTER"))
    APPEND(arena, lowering->file->aliased, symbol);
  APPEND(arena, lowering->file->host_values, value);
  return value;
}

static Value *note_use(Lowering *lowering, Value *value) {
  EACH (known, lowering->used)
    if (*known == value)
      return value;
  APPEND(lowering->arena, lowering->used, value);
  return value;
}

/* The same variable under whichever name the directive's scope has for it. */
static Entity *visible_entity(const Lowering *lowering, Entity *entity) {
  const Scope *host = lowering->host_scope;
  if (find_entity(host, entity->name) == entity)
    return entity;
  for (const Scope *scope = host; scope && entity->module; scope = scope->parent)
    EACH (other, scope->entities)
      if (same_entity(*other, entity) && find_entity(host, (*other)->name) == *other)
        return *other;
  return NULL;
}

static long storage_bytes(Lowering *lowering, const Entity *entity) {
  long bytes = type_size(typed_value(lowering, entity)->type), lower, upper;
  EACH (bounds, entity->bounds)
    if (constant_bound(bounds->lower, &lower) && constant_bound(bounds->upper, &upper))
      bytes *= upper - lower + 1;
  return bytes;
}

/* Which block the variable is in and where, leaving out padding, which equal prefixes share. */
static const char *common_place(Lowering *lowering, const Entity *entity) {
  EACH (block, entity->scope->commons) {
    long offset = 0;
    EACH (name, block->members) {
      const Entity *member = find_own_entity(entity->scope, *name);
      if (member == entity)
        return format(lowering->arena, "/%s/ %ld", block->name, offset);
      offset += member ? storage_bytes(lowering, member) : 0;
    }
  }
  return "";
}

static Value *common_variable(Lowering *lowering, const Entity *entity) {
  const char *place = common_place(lowering, entity);
  const Value *shape = declared_shape(lowering, entity);
  for (const Scope *scope = lowering->host_scope; scope; scope = scope->parent)
    EACH (each, scope->entities) {
      Entity *other = *each;
      if (!has_attribute(other, "IN-COMMON") || visible_entity(lowering, other) != other ||
          strcmp(common_place(lowering, other), place) != 0 ||
          typed_value(lowering, other)->type != shape->type ||
          storage_bytes(lowering, other) < storage_bytes(lowering, entity))
        continue;
      return associate_sequence(lowering, entity->name, host_variable(lowering, other), shape);
    }
  REFUSE(lowering,
         "'%s' is in a common block; the procedure with the compute region must declare that "
         "block, with a variable of the same type in the same place",
         entity->name);
}

/* Host code will `use` it under a name of ours. */
static Value *borrowed_variable(Lowering *lowering, const Entity *entity) {
  EACH (known, lowering->file->host_values)
    if ((*known)->host_entity == (*known)->host_root && same_entity((*known)->host_root, entity) &&
        (*known)->host_symbol->host_text)
      return *known;
  Library *library = &lowering->file->library;
  if (is_private(library, entity) && !has_accessor(library, entity))
    REFUSE(lowering,
           "'%s' is private to module '%s', so a compute region outside it cannot reach it; make "
           "it public or pass it as an argument",
           entity->original, entity->module);
  const char *alias = format(lowering->arena, "acc2mncl_%.40s_%d", entity->original,
                             lowering->file->host_values.count);
  return new_host_value(lowering, entity, entity, entity->original, alias);
}

/* Host code cannot ask an absent argument for its bounds, but it can ask a null pointer. */
static const char *host_name(Lowering *lowering, const Entity *entity) {
  bool needs_alias = has_attribute(entity, "OPTIONAL") && is_indirect(entity) &&
                     !entity->is_polymorphic && !is_opaque(typed_value(lowering, entity));
  return needs_alias ? format(lowering->arena, "acc2mncl_%.50s_0", entity->name) : entity->name;
}

Value *host_variable(Lowering *lowering, Entity *entity) {
  Entity *visible = visible_entity(lowering, entity);
  if (!visible && entity->module)
    return note_use(lowering, borrowed_variable(lowering, entity));
  if (!visible && has_attribute(entity, "IN-COMMON"))
    return common_variable(lowering, entity);
  if (!visible)
    REFUSE(lowering, "another declaration hides '%s' where the compute region is", entity->name);
  if (!visible->bounds.count && is_equivalenced(visible) && lowering->body &&
      !lowering->keeps_paths)
    REFUSE(lowering, "the scalar '%s' is in an equivalence, which the device does not support",
           visible->name);
  if (!visible->host_value)
    visible->host_value =
        new_host_value(lowering, visible, visible, visible->name, host_name(lowering, visible));
  return note_use(lowering, visible->host_value);
}

Value *host_component(Lowering *lowering, const Value *record, const Entity *component) {
  Arena *arena = lowering->arena;
  const char *text = format(arena, "%s%%%s", record->host_text, component->name);
  EACH (known, lowering->file->host_values)
    if ((*known)->host_root == record->host_root && strcmp((*known)->host_text, text) == 0)
      return note_use(lowering, *known);
  const char *name = format(arena, "%s_%s", record->host_entity->name, component->name);
  return note_use(lowering, new_host_value(lowering, record->host_root, component, name, text));
}

/* Taken on trust, until lower_region_body has seen what the region assigns. */
static bool is_unchanged(Lowering *lowering, Symbol *symbol) {
  if (symbol->storage != STORAGE_HOST || !is_arithmetic(symbol->type) || symbol->host_text ||
      contains_symbol(lowering->assigned, symbol))
    return false;
  add_symbol(lowering->arena, &lowering->trusted, symbol);
  return true;
}

const char *invariant_text(Lowering *lowering, const Expr *expr) {
  if (expr->kind == EXPR_INTEGER)
    return format(lowering->arena, "(%ld)", expr->integer);
  if (expr->kind == EXPR_VARIABLE)
    return is_unchanged(lowering, expr->variable) ? expr->variable->name : NULL;
  if (expr->kind != EXPR_BINARY || expr->binary.op > OP_MULTIPLY)
    return NULL;
  const char *left = invariant_text(lowering, expr->binary.left);
  const char *right = invariant_text(lowering, expr->binary.right);
  return left && right
             ? format(lowering->arena, "(%s%c%s)", left, "+-*"[expr->binary.op - OP_ADD], right)
             : NULL;
}

Expr *host_truth(Lowering *lowering, const char *name, const char *condition) {
  return host_number(lowering, name,
                     format(lowering->arena, "acc2mncl_merge(1_8, 0_8, %s)", condition));
}

Expr *host_inquiry(Lowering *lowering, const Value *value, const char *question) {
  Arena *arena = lowering->arena;
  const Entity *entity = value->host_entity;
  const char *text = value->host_text;
  bool is_pointer_alias = entity == value->host_root && value->host_symbol->host_text &&
                          (!entity->module || is_private(&lowering->file->library, entity));
  if (strcmp(question, "present") == 0)
    text = entity->name;
  else if (is_pointer_alias)
    question = "associated";
  return host_truth(lowering, format(arena, "%s_is_%s", entity->name, question),
                    format(arena, "acc2mncl_is_%s(%s)", question, text));
}

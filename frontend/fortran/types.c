/* Fortran's types as C's. A derived type gets the layout that gfortran gives it. */
#include "frontend/fortran/lower.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  BaseType base;
  int kind;
  TypeKind type;
} kinds[] = {
    {BASE_INTEGER, 1, TYPE_SIGNED_CHAR},
    {BASE_INTEGER, 2, TYPE_SHORT},
    {BASE_INTEGER, 4, TYPE_INT},
    {BASE_INTEGER, 8, TYPE_LONG},
    {BASE_LOGICAL, 1, TYPE_UNSIGNED_CHAR},
    {BASE_LOGICAL, 2, TYPE_UNSIGNED_SHORT},
    {BASE_LOGICAL, 4, TYPE_UNSIGNED},
    {BASE_LOGICAL, 8, TYPE_UNSIGNED_LONG},
    {BASE_REAL, 4, TYPE_FLOAT},
    {BASE_REAL, 8, TYPE_DOUBLE},
    {BASE_REAL, 10, TYPE_LONG_DOUBLE},
    {BASE_COMPLEX, 4, TYPE_FLOAT_COMPLEX},
    {BASE_COMPLEX, 8, TYPE_DOUBLE_COMPLEX},
    {BASE_COMPLEX, 10, TYPE_LONG_DOUBLE_COMPLEX},
};

const char *base_name(BaseType base) {
  static const char *const names[] = {
      [BASE_INTEGER] = "integer", [BASE_REAL] = "real",           [BASE_COMPLEX] = "complex",
      [BASE_LOGICAL] = "logical", [BASE_CHARACTER] = "character", [BASE_OTHER] = NULL};
  return names[base] ? names[base] : "assumed";
}

static const Type *find_kind(BaseType base, int kind) {
  for (int index = 0; index < COUNT_OF(kinds); index++)
    if (kinds[index].base == base && kinds[index].kind == kind)
      return basic_type(kinds[index].type);
  return NULL;
}

const Type *kind_type(Lowering *lowering, BaseType base, int kind) {
  const Type *type = find_kind(base, kind);
  if (!type)
    REFUSE(lowering, "the device has no %s of kind %d", base_name(base), kind);
  return type;
}

const Type *default_type(Lowering *lowering, BaseType base) {
  const FileState *file = lowering->file;
  bool is_whole = base == BASE_INTEGER || base == BASE_LOGICAL;
  return kind_type(lowering, base, is_whole ? file->integer_kind : file->real_kind);
}

BaseType base_of(const Type *type) {
  for (int index = 0; index < COUNT_OF(kinds); index++)
    if (kinds[index].type == type->kind)
      return kinds[index].base;
  return BASE_DERIVED;
}

int kind_of(const Type *type) {
  for (int index = 0; index < COUNT_OF(kinds); index++)
    if (kinds[index].type == type->kind)
      return kinds[index].kind;
  return 0;
}

bool constant_bound(const char *dumped, long *value) {
  char *end = NULL;
  *value = dumped ? strtol(dumped, &end, 10) : 0;
  return dumped && end > dumped && (!*end || *end == '_');
}

bool is_indirect(const Entity *entity) {
  return has_attribute(entity, "POINTER") || has_attribute(entity, "ALLOCATABLE");
}

static long round_up(long bytes, long alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

static long alignment_of(const Type *type) {
  type = innermost_type(type);
  return is_record(type) ? type->record.alignment : type_size(type) / (is_complex(type) ? 2 : 1);
}

/* The record's size is where its last field ends, until finish_record. */
static void add_field(Lowering *lowering, Type *record, const char *name, const Type *type) {
  long alignment = alignment_of(type), offset = round_up(record->record.size, alignment);
  APPEND(lowering->arena, record->record.fields, (Field){name, type, .offset = offset});
  record->record.size = offset + type_size(type);
  if (alignment > record->record.alignment)
    record->record.alignment = alignment;
}

static void finish_record(Type *record) {
  record->record.size = round_up(record->record.size, record->record.alignment);
}

static const Type *array_of(Lowering *lowering, const Type *element, long length) {
  return array_type(lowering->arena, element, integer(lowering, length > 0 ? length : 0));
}

static const Type *opaque_type(Lowering *lowering, TypeSpec spec) {
  bool is_text = spec.base == BASE_CHARACTER;
  const char *name = is_text || !spec.kind
                         ? base_name(spec.base)
                         : format(lowering->arena, "%s%d", base_name(spec.base), spec.kind);
  long unit = spec.kind ? spec.kind : 1;
  long count = is_text && spec.length > 0 ? spec.length : spec.base == BASE_COMPLEX ? 2 : 1;
  Type *record = NEW(lowering->arena, Type, TYPE_STRUCT, .record = {name, .alignment = unit});
  add_field(lowering, record, "bytes",
            array_of(lowering, basic_type(TYPE_SIGNED_CHAR), count * unit));
  return record;
}

bool is_opaque(const Value *value) {
  return is_record(value->type) && !value->derived;
}

static void add_descriptor(Lowering *lowering, Type *record, const char *name, int rank) {
  Arena *arena = lowering->arena;
  const Type *word = basic_type(TYPE_LONG);
  add_field(lowering, record, format(arena, "%s_header", name), array_of(lowering, word, 3));
  add_field(lowering, record, format(arena, "%s_span", name), word);
  add_field(lowering, record, format(arena, "%s_bounds", name),
            array_of(lowering, array_of(lowering, word, 3), rank));
}

static void add_component(Lowering *lowering, Type *record, const char *name, Entity *component) {
  Arena *arena = lowering->arena;
  component->field = record->record.fields.count;
  const Entity *container =
      component->is_polymorphic
          ? find_original(component->scope, component->type.derived, "DERIVED")
          : NULL;
  if (container) {
    EACH (part, container->components)
      add_component(
          lowering, record,
          part == container->components.items ? name : format(arena, "%s%s", name, (*part)->name),
          *part);
  } else if (has_attribute(component, "PPC") || strcmp(component->name, "_vptr") == 0) {
    add_field(lowering, record, name, pointer_type(arena, basic_type(TYPE_VOID)));
  } else if (is_indirect(component)) {
    add_field(lowering, record, name, pointer_type(arena, typed_value(lowering, component)->type));
    if (component->bounds.count)
      add_descriptor(lowering, record, name, component->bounds.count);
  } else {
    const Type *type = typed_value(lowering, component)->type;
    EACH (bounds, component->bounds) {
      long lower, upper;
      if (!constant_bound(bounds->lower, &lower) || !constant_bound(bounds->upper, &upper))
        REFUSE(lowering, "type '%s' has length parameters, which cannot be translated",
               record->record.name);
      type = array_of(lowering, type, upper - lower + 1);
    }
    add_field(lowering, record, name, type);
  }
}

static bool is_same_type(const Entity *first, const Entity *second) {
  bool may_repeat = has_attribute(first, "SEQUENCE") || has_attribute(first, "BIND(C)");
  return same_entity(first, second) ||
         (may_repeat && strcmp(first->original, second->original) == 0 &&
          first->components.count == second->components.count);
}

static Entity *laid_out_type(Lowering *lowering, Entity *type) {
  EACH (known, lowering->file->derived_types)
    if (is_same_type(*known, type))
      return *known;
  APPEND(lowering->arena, lowering->file->derived_types, type);
  type->layout =
      NEW(lowering->arena, Type, TYPE_STRUCT, .record = {type->original, .alignment = 1});
  EACH (component, type->components)
    add_component(lowering, type->layout, (*component)->name, *component);
  finish_record(type->layout);
  return type;
}

Value *typed_value(Lowering *lowering, const Entity *entity) {
  TypeSpec spec = entity->type;
  Value *value = NEW(lowering->arena, Value, .type = find_kind(spec.base, spec.kind),
                     .is_polymorphic = entity->is_polymorphic);
  Entity *derived =
      spec.base == BASE_DERIVED ? find_original(entity->scope, spec.derived, "DERIVED") : NULL;
  if (derived && derived->components.count) {
    value->derived = laid_out_type(lowering, derived);
    value->type = value->derived->layout;
  } else if (!value->type) {
    value->type = opaque_type(lowering, spec);
  }
  if (entity->bounds.count > MAX_RANK)
    REFUSE(lowering, "'%s' has more than %d dimensions", entity->name, MAX_RANK);
  return value;
}

/* The dump shows a parent as a first component that is named after its type. */
Entity *parent_type(Lowering *lowering, const Entity *type) {
  const Entity *first = type->components.items[0];
  return first->type.derived && strcmp(first->name, first->type.derived) == 0
             ? typed_value(lowering, first)->derived
             : NULL;
}

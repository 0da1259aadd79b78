#include "ir/type.h"

#include "ir/walk.h"

#define BASIC(kind_, c_type) [kind_] = {{.kind = (kind_)}, #c_type, sizeof(c_type)}

static const struct {
  Type type;
  const char *spelling;
  long size;
} basics[] = {
    [TYPE_VOID] = {{.kind = TYPE_VOID}, "void", 1},
    BASIC(TYPE_BOOL, _Bool),
    BASIC(TYPE_SIGNED_CHAR, signed char),
    BASIC(TYPE_UNSIGNED_CHAR, unsigned char),
    BASIC(TYPE_SHORT, short),
    BASIC(TYPE_UNSIGNED_SHORT, unsigned short),
    BASIC(TYPE_INT, int),
    BASIC(TYPE_UNSIGNED, unsigned),
    BASIC(TYPE_LONG, long),
    BASIC(TYPE_UNSIGNED_LONG, unsigned long),
    BASIC(TYPE_FLOAT, float),
    BASIC(TYPE_DOUBLE, double),
    BASIC(TYPE_LONG_DOUBLE, long double),
    BASIC(TYPE_FLOAT_COMPLEX, float _Complex),
    BASIC(TYPE_DOUBLE_COMPLEX, double _Complex),
    BASIC(TYPE_LONG_DOUBLE_COMPLEX, long double _Complex),
};

const Type *basic_type(TypeKind kind) {
  return &basics[kind].type;
}

const char *basic_type_spelling(TypeKind kind) {
  return basics[kind].spelling;
}

const Type *pointer_type(Arena *arena, const Type *pointee) {
  return NEW(arena, Type, .kind = TYPE_POINTER, .pointee = pointee);
}

const Type *array_type(Arena *arena, const Type *element, Expr *length) {
  return NEW(arena, Type, .kind = TYPE_ARRAY, .array = {element, length});
}

bool is_integer(const Type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_UNSIGNED_LONG;
}

bool is_unsigned(const Type *type) {
  return type->kind == TYPE_BOOL || type->kind == TYPE_UNSIGNED_CHAR ||
         type->kind == TYPE_UNSIGNED_SHORT || type->kind == TYPE_UNSIGNED ||
         type->kind == TYPE_UNSIGNED_LONG;
}

bool is_real(const Type *type) {
  return type->kind >= TYPE_FLOAT && type->kind <= TYPE_LONG_DOUBLE;
}

bool is_complex(const Type *type) {
  return type->kind >= TYPE_FLOAT_COMPLEX && type->kind <= TYPE_LONG_DOUBLE_COMPLEX;
}

bool is_arithmetic(const Type *type) {
  return is_integer(type) || is_real(type) || is_complex(type);
}

bool is_record(const Type *type) {
  return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool is_indexable(const Type *type) {
  return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

bool same_type(const Type *first, const Type *second) {
  if (first == second)
    return true;
  if (first->kind != second->kind || is_record(first))
    return false;
  if (first->kind == TYPE_ARRAY && !same_expr(first->array.length, second->array.length))
    return false;
  return !is_indexable(first) || same_type(indexed_type(first), indexed_type(second));
}

const Type *indexed_type(const Type *type) {
  return type->kind == TYPE_POINTER ? type->pointee : type->array.element;
}

const Type *innermost_type(const Type *type) {
  while (type->kind == TYPE_ARRAY)
    type = type->array.element;
  return type;
}

const Type *common_type(const Type *first, const Type *second) {
  if (!is_arithmetic(first) || !is_arithmetic(second))
    return is_arithmetic(first) ? second : first;
  enum { TO_COMPLEX = TYPE_FLOAT_COMPLEX - TYPE_FLOAT };
  TypeKind left = first->kind - (is_complex(first) ? TO_COMPLEX : 0);
  TypeKind right = second->kind - (is_complex(second) ? TO_COMPLEX : 0);
  TypeKind kind = left > right ? left : right;
  if (kind < TYPE_INT)
    kind = TYPE_INT;
  return basic_type(kind + (is_complex(first) || is_complex(second) ? TO_COMPLEX : 0));
}

long type_size(const Type *type) {
  if (type->kind == TYPE_POINTER)
    return sizeof(void *);
  if (is_record(type))
    return type->record.size;
  if (type->kind != TYPE_ARRAY)
    return basics[type->kind].size;
  long length, size, element = type_size(type->array.element);
  bool known = element >= 0 && is_constant(type->array.length, &length) &&
               !__builtin_mul_overflow(element, length, &size);
  return known ? size : -1;
}

const Type *decayed(Arena *arena, const Type *type) {
  return type->kind == TYPE_ARRAY ? pointer_type(arena, type->array.element) : type;
}

bool holds_pointers(const Type *type) {
  type = innermost_type(type);
  if (is_record(type))
    EACH (field, type->record.fields)
      if (holds_pointers(field->type))
        return true;
  return type->kind == TYPE_POINTER;
}

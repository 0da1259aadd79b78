/* Making and asking about types. Sizes are the host's. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "ir/tree.h"

/* Void or an arithmetic type; the same pointer every time. */
const Type *basic_type(TypeKind kind);
const Type *pointer_type(Arena *arena, const Type *pointee);
const Type *array_type(Arena *arena, const Type *element, Expr *length);

bool is_integer(const Type *type);
bool is_unsigned(const Type *type);
bool is_real(const Type *type);
bool is_complex(const Type *type);
bool is_arithmetic(const Type *type);
bool is_record(const Type *type);
/* A pointer or an array. */
bool is_indexable(const Type *type);
/* Is a pointer, or has one among its elements or members. */
bool holds_pointers(const Type *type);
bool same_type(const Type *first, const Type *second);

/* For an array, a pointer to its first element; any other type as it is. */
const Type *decayed(Arena *arena, const Type *type);
/* What one subscript gives. */
const Type *indexed_type(const Type *type);
/* The type below all array dimensions. */
const Type *innermost_type(const Type *type);
/* The result of C's usual arithmetic conversions. */
const Type *common_type(const Type *first, const Type *second);
/* In bytes, or -1 if not a constant. */
long type_size(const Type *type);
const char *basic_type_spelling(TypeKind kind);

#endif

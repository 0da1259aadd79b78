/* Types. libclang does not give a variable-length array's length, so host variables measure it
   with `sizeof`, and declarations in lowered code take it from their own size expressions. */
#include "frontend/c/lower.h"

#include <string.h>

#define ANONYMOUS "anonymous_member"
#define PADDING "unnamed_bits"

static bool arithmetic_kind(CXType type, TypeKind *kind) {
  static const struct {
    enum CXTypeKind clang;
    TypeKind ours;
  } kinds[] = {
      {CXType_Void, TYPE_VOID},
      {CXType_Bool, TYPE_BOOL},
      {CXType_Char_S, TYPE_SIGNED_CHAR},
      {CXType_SChar, TYPE_SIGNED_CHAR},
      {CXType_Char_U, TYPE_UNSIGNED_CHAR},
      {CXType_UChar, TYPE_UNSIGNED_CHAR},
      {CXType_Short, TYPE_SHORT},
      {CXType_UShort, TYPE_UNSIGNED_SHORT},
      {CXType_Int, TYPE_INT},
      {CXType_UInt, TYPE_UNSIGNED},
      {CXType_Long, TYPE_LONG},
      {CXType_LongLong, TYPE_LONG},
      {CXType_ULong, TYPE_UNSIGNED_LONG},
      {CXType_ULongLong, TYPE_UNSIGNED_LONG},
      {CXType_Float, TYPE_FLOAT},
      {CXType_Double, TYPE_DOUBLE},
      {CXType_LongDouble, TYPE_LONG_DOUBLE},
  };
  if (type.kind == CXType_Enum)
    type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  if (type.kind == CXType_Complex) {
    if (!arithmetic_kind(clang_getElementType(type), kind) || *kind < TYPE_FLOAT)
      return false;
    *kind += TYPE_FLOAT_COMPLEX - TYPE_FLOAT;
    return true;
  }
  for (int i = 0; i < COUNT_OF(kinds); i++)
    if (kinds[i].clang == type.kind) {
      *kind = kinds[i].ours;
      return true;
    }
  return false;
}

static CXType inner_type(CXType type) {
  return type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
}

bool is_variably_modified(CXType type) {
  for (type = clang_getCanonicalType(type); type.kind != CXType_Invalid; type = inner_type(type))
    if (type.kind == CXType_VariableArray)
      return true;
  return false;
}

static bool is_supported(CXType type) {
  TypeKind kind;
  type = clang_getCanonicalType(type);
  while (is_array(type))
    type = inner_type(type);
  return type.kind == CXType_Pointer || type.kind == CXType_Record || arithmetic_kind(type, &kind);
}

typedef struct {
  Arena *arena;
  Cursors fields;
} FieldList;

static enum CXVisitorResult gather_field(CXCursor field, CXClientData data) {
  FieldList *list = data;
  APPEND(list->arena, list->fields, field);
  return CXVisit_Continue;
}

/* A member of a type that the IR lacks keeps its place as bytes. */
static Field lower_field(Lowering *lowering, CXCursor declaration, int number) {
  Arena *arena = lowering->arena;
  CXType type = clang_getCursorType(declaration);
  long bits = clang_Cursor_getOffsetOfField(declaration);
  Field field = {spelling_of(lowering->syntax, declaration), .offset = bits / 8};
  bool is_bit_field = clang_Cursor_isBitField(declaration);
  if (!*field.name || strchr(field.name, '('))
    field.name = format(arena, "%s%d", is_bit_field ? PADDING : ANONYMOUS, number);
  if (is_bit_field) {
    field.bit_offset = (int)(bits % 8);
    field.bit_width = clang_getFieldDeclBitWidth(declaration);
  }
  field.type = is_supported(type) ? lower_type(lowering, declaration, type, (Lengths){0})
                                  : array_type(arena, basic_type(TYPE_UNSIGNED_CHAR),
                                               new_integer(arena, clang_Type_getSizeOf(type)));
  return field;
}

static const Type *lower_record(Lowering *lowering, CXType type) {
  CXCursor declaration = clang_getTypeDeclaration(type);
  Type *record = get_number(&lowering->program->records, identity_of(declaration));
  if (record)
    return record;
  const char *name = spelling_of(lowering->syntax, declaration);
  record =
      NEW(lowering->arena, Type, declaration.kind == CXCursor_UnionDecl ? TYPE_UNION : TYPE_STRUCT,
          .record.name = *name && !strchr(name, '(') ? name : "unnamed");
  put_number(lowering->arena, &lowering->program->records, identity_of(declaration), record);
  if (clang_Type_getSizeOf(type) < 0)
    return record;
  record->record.size = clang_Type_getSizeOf(type);
  record->record.alignment = clang_Type_getAlignOf(type);
  FieldList list = {.arena = lowering->arena};
  clang_Type_visitFields(type, gather_field, &list);
  EACH (member, list.fields)
    if (clang_getFieldDeclBitWidth(*member) != 0)
      APPEND(lowering->arena, record->record.fields,
             lower_field(lowering, *member, record->record.fields.count));
  return record;
}

bool is_padding(const Field *field) {
  return strncmp(field->name, PADDING, strlen(PADDING)) == 0;
}

bool find_member(const Type *record, const char *name, int *field) {
  int inner;
  EACH (member, record->record.fields)
    if (strcmp(member->name, name) == 0 ||
        (strncmp(member->name, ANONYMOUS, strlen(ANONYMOUS)) == 0 && is_record(member->type) &&
         find_member(member->type, name, &inner))) {
      *field = (int)(member - record->record.fields.items);
      return true;
    }
  return false;
}

Expr *new_host_value(Lowering *lowering, CXCursor at, const char *name, const char *text) {
  return new_variable(lowering->arena, NEW(lowering->arena, Symbol, name, basic_type(TYPE_LONG),
                                           cursor_position(lowering, at), STORAGE_HOST,
                                           .host_text = text, .is_host_value = true));
}

static Expr *measured_length(Lowering *lowering, CXCursor at, const char *array) {
  const char *owner = clang_isDeclaration(at.kind) ? spelling_of(lowering->syntax, at) : "row";
  return new_host_value(lowering, at, format(lowering->arena, "%s_extent", owner),
                        format(lowering->arena, "sizeof %s / sizeof %s[0]", array, array));
}

/* The length is fixed when the declaration runs, whatever happens to its operands later. */
static Expr *written_length(Lowering *lowering, CXCursor size) {
  Expr *length = lower_expr(lowering, size);
  CXCursor bare = bare_expression(lowering->syntax, size);
  if (length->kind == EXPR_INTEGER ||
      (bare.kind == CXCursor_DeclRefExpr &&
       !may_be_changed(lowering->program->usage, clang_getCursorReferenced(bare))))
    return length;
  Symbol *fixed = new_local(lowering->arena, "length", basic_type(TYPE_LONG), length->at);
  APPEND(lowering->arena, lowering->hoisted, new_declare(lowering->arena, fixed, length));
  return new_variable(lowering->arena, fixed);
}

static const Type *lower_part(Lowering *lowering, CXCursor at, CXType type, const char *host_text,
                              Cursors *sizes);

static const Type *lower_array(Lowering *lowering, CXCursor at, CXType type, const char *host_text,
                               Cursors *sizes) {
  const char *first = host_text ? format(lowering->arena, "%s[0]", host_text) : NULL;
  const Type *element = lower_part(lowering, at, inner_type(type), first, sizes);
  const CXCursor *size = NULL;
  if (sizes->count > 0 && type.kind != CXType_IncompleteArray) {
    size = sizes->items++;
    sizes->count--;
  }
  Expr *length = NULL;
  if (type.kind == CXType_ConstantArray)
    length = new_integer(lowering->arena, clang_getArraySize(type));
  else if (size)
    length = written_length(lowering, *size);
  else if (type.kind == CXType_VariableArray && host_text)
    length = measured_length(lowering, at, host_text);
  return array_type(lowering->arena, element, length);
}

static const Type *lower_pointer(Lowering *lowering, CXCursor at, CXType type,
                                 const char *host_text, Cursors *sizes) {
  CXType pointee = clang_getPointeeType(type);
  const char *first = host_text ? format(lowering->arena, "%s[0]", host_text) : NULL;
  return pointer_type(lowering->arena, is_supported(pointee)
                                           ? lower_part(lowering, at, pointee, first, sizes)
                                           : basic_type(TYPE_VOID));
}

static const Type *lower_variable_typedef(Lowering *lowering, CXCursor at, CXType type) {
  CXCursor declaration = clang_getTypeDeclaration(type);
  if (declaration.kind != CXCursor_TypedefDecl)
    refuse(lowering, at, "device code cannot take a variable-length type from 'typeof'");
  const Type *known = get_number(&lowering->locals, identity_of(declaration));
  if (known)
    return known;
  const char *object =
      format(lowering->arena, "(*(%s *)0)", spelling_of(lowering->syntax, declaration));
  return lower_type(lowering, declaration, type, (Lengths){.host_text = object});
}

static const Type *lower_part(Lowering *lowering, CXCursor at, CXType type, const char *host_text,
                              Cursors *sizes) {
  /* Size expressions belong only to the brackets that the declarator itself has. */
  Cursors none = {0};
  if (inner_type(type).kind == CXType_Invalid) {
    if (!host_text && sizes->items && is_variably_modified(type))
      return lower_variable_typedef(lowering, at, type);
    type = clang_getCanonicalType(type);
    sizes = &none;
  }
  TypeKind kind;
  if (type.kind == CXType_Pointer)
    return lower_pointer(lowering, at, type, host_text, sizes);
  if (is_array(type))
    return lower_array(lowering, at, type, host_text, sizes);
  if (is_function_type(type))
    return pointer_type(lowering->arena, basic_type(TYPE_VOID));
  if (type.kind == CXType_Record)
    return lower_record(lowering, type);
  if (!arithmetic_kind(type, &kind))
    refuse(lowering, at, "device code cannot use the type '%s'",
           take_string(lowering->syntax, clang_getTypeSpelling(type)));
  return basic_type(kind);
}

const Type *lower_type(Lowering *lowering, CXCursor at, CXType type, Lengths lengths) {
  return lower_part(lowering, at, type, lengths.host_text, &lengths.sizes);
}

Cursors size_expressions(const Lowering *lowering, CXCursor cursor) {
  Cursors children = children_of(lowering->syntax, cursor), sizes = {children.items, 0};
  EACH (child, children)
    if (clang_isExpression(child->kind))
      sizes.items[sizes.count++] = *child;
  /* A variable's initialiser or a cast's operand comes last. */
  sizes.count -= cursor.kind == CXCursor_CStyleCastExpr ||
                 !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor));
  return sizes;
}

const Type *lower_written_type(Lowering *lowering, CXCursor cursor, CXType type) {
  Lengths lengths = {0};
  if (is_variably_modified(type))
    lengths.sizes = size_expressions(lowering, cursor);
  return lower_type(lowering, cursor, type, lengths);
}

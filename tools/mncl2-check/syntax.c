/* libclang parses the file as OpenCL C 2.0, as the vendor's clang does. */
#include "tools/mncl2-check/syntax.h"

#include "ir/printer.h"
#include "ir/process.h"

#include <clang-c/Index.h>
#include <ctype.h>
#include <string.h>

#define BUILTINS "mncore2/builtins.cl"

typedef LIST(CXCursor) Cursors;

typedef struct {
  CXCursor cursor;
  Node *node;
} Declared;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  CXTranslationUnit unit;
  LIST(Declared) declared;
  Cursors children;
} Reader;

static const char *kept(Arena *arena, CXString text) {
  const char *copy = format(arena, "%s", clang_getCString(text) ? clang_getCString(text) : "");
  clang_disposeString(text);
  return copy;
}

static Position position_of(Arena *arena, CXSourceLocation location) {
  CXFile file;
  unsigned line, column;
  clang_getExpansionLocation(location, &file, &line, &column, NULL);
  return (Position){file ? kept(arena, clang_getFileName(file)) : NULL, (int)line, (int)column};
}

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData context) {
  (void)parent;
  Reader *reader = context;
  APPEND(reader->arena, reader->children, child);
  return CXChildVisit_Continue;
}

static Cursors children_of(Reader *reader, CXCursor cursor) {
  reader->children = (Cursors){0};
  clang_visitChildren(cursor, add_child, reader);
  return reader->children;
}

static Shape shape_of(CXType written) {
  static const TypeKind scalars[] = {
      [CXType_Bool] = TYPE_BOOL,     [CXType_Int] = TYPE_INT,
      [CXType_UInt] = TYPE_UNSIGNED, [CXType_Long] = TYPE_LONG,
      [CXType_Float] = TYPE_FLOAT,   [CXType_ULong] = TYPE_UNSIGNED_LONG,
      [CXType_Double] = TYPE_DOUBLE};
  CXType type = clang_getCanonicalType(written);
  Shape shape = {TYPE_STRUCT, .width = 1, .elements = 1};
  if (type.kind == CXType_Pointer) {
    shape = shape_of(clang_getPointeeType(type));
    shape.is_pointer = true;
  } else if (type.kind == CXType_ConstantArray && clang_getArraySize(type) > 0) {
    shape = shape_of(clang_getArrayElementType(type));
    shape.elements *= clang_getArraySize(type);
    shape.rank++;
  } else if (type.kind == CXType_ExtVector && clang_getNumElements(type) <= WIDEST_VECTOR) {
    shape = shape_of(clang_getElementType(type));
    shape.width = (int)clang_getNumElements(type);
  } else if (type.kind == CXType_Void || (type.kind < COUNT_OF(scalars) && scalars[type.kind])) {
    shape.scalar = scalars[type.kind];
  }
  return shape;
}

/* One node for all declarations of a thing. */
static Node *declared_node(Reader *reader, CXCursor cursor) {
  CXCursor first = clang_getCanonicalCursor(cursor);
  for (int index = reader->declared.count - 1; index >= 0; index--)
    if (clang_equalCursors(reader->declared.items[index].cursor, first))
      return reader->declared.items[index].node;
  Node *node = NEW(reader->arena, Node, .kind = NODE_OTHER, .name = "this declaration");
  APPEND(reader->arena, reader->declared, (Declared){first, node});
  return node;
}

/* The file's text, with the offset in it of a location. */
static const char *text_at(const Reader *reader, CXSourceLocation location, unsigned *offset) {
  CXFile file;
  clang_getFileLocation(location, &file, NULL, NULL, offset);
  const char *text = file ? clang_getFileContents(reader->unit, file, NULL) : NULL;
  *offset = text ? *offset : 0;
  return text ? text : "";
}

static const char *last_word(const Reader *reader, CXCursor cursor) {
  unsigned end;
  const char *text = text_at(reader, clang_getRangeEnd(clang_getCursorExtent(cursor)), &end);
  unsigned start = end;
  while (start && isalnum((unsigned char)text[start - 1]))
    start--;
  return arena_string(reader->arena, text + start, end - start);
}

static bool forbids_unrolling(const Reader *reader, CXCursor pragma) {
  unsigned start;
  const char *text = text_at(reader, clang_getRangeStart(clang_getCursorExtent(pragma)), &start);
  const char *line = arena_string(reader->arena, text + start, strcspn(text + start, "\n"));
  return strstr(line, "nounroll") || strstr(line, "disable");
}

static void read_literal(CXCursor cursor, Node *node) {
  CXEvalResult value = clang_Cursor_Evaluate(cursor);
  node->kind = NODE_LITERAL;
  if (value && clang_EvalResult_getKind(value) == CXEval_Float)
    node->literal.real = clang_EvalResult_getAsDouble(value);
  else if (value && clang_EvalResult_getKind(value) == CXEval_Int)
    node->literal.integer = clang_EvalResult_getAsLongLong(value);
  clang_EvalResult_dispose(value);
}

static void read_binary_operator(Reader *reader, CXCursor cursor, Node *node) {
  enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
  const char *spelling = kept(reader->arena, clang_getBinaryOperatorKindSpelling(kind));
  bool assigns = kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign;
  size_t length = strlen(spelling) - assigns;
  node->kind = assigns ? NODE_ASSIGN : NODE_BINARY;
  for (Operator op = OP_ADD; op <= OP_COMMA; op++)
    if (strlen(operator_spelling(op)) == length &&
        !strncmp(operator_spelling(op), spelling, length))
      node->op = op;
}

static void read_unary_operator(CXCursor cursor, Node *node) {
  static const Operator operators[] = {
      [CXUnaryOperator_PostInc] = OP_POST_INCREMENT, [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
      [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,   [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
      [CXUnaryOperator_AddrOf] = OP_ADDRESS,         [CXUnaryOperator_Minus] = OP_NEGATE,
      [CXUnaryOperator_Not] = OP_COMPLEMENT,         [CXUnaryOperator_LNot] = OP_NOT};
  enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
  node->op = kind < COUNT_OF(operators) ? operators[kind] : OP_NONE;
  node->kind = kind == CXUnaryOperator_Deref ? NODE_DEREFERENCE
               : node->op                    ? NODE_UNARY
                                             : NODE_CONVERT;
}

static void read_reference(Reader *reader, CXCursor cursor, Node *node) {
  CXCursor target = clang_getCursorReferenced(cursor);
  node->name = kept(reader->arena, clang_getCursorSpelling(target));
  const char *file = position_of(reader->arena, clang_getCursorLocation(target)).file;
  node->kind = cursor.kind == CXCursor_CallExpr ? NODE_CALL : NODE_NAME;
  if (target.kind == CXCursor_EnumConstantDecl)
    read_literal(cursor, node);
  else if (target.kind != CXCursor_FunctionDecl ||
           !clang_Cursor_isNull(clang_getCursorDefinition(target)))
    node->declaration = declared_node(reader, target);
  else
    node->is_builtin = file && strstr(file, BUILTINS);
}

static const char *type_text(Arena *arena, CXCursor cursor) {
  return kept(arena, clang_getTypeSpelling(clang_getCanonicalType(clang_getCursorType(cursor))));
}

static bool has_address_space(Arena *arena, CXCursor cursor) {
  const char *type = type_text(arena, cursor);
  return strstr(type, "__private") || strstr(type, "__global") || strstr(type, "__constant");
}

static bool is_whole_literal(CXCursor cursor, CXCursor child) {
  return child.kind == CXCursor_CompoundLiteralExpr &&
         clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(child));
}

/* Implicit conversions and selections of components look alike. Of a vector, the only conversion
   is a read, which keeps the width and drops the address space. */
static void read_unexposed(Reader *reader, CXCursor cursor, Cursors children, Node *node) {
  if (children.count != 1)
    return;
  int width = node->children.items[0]->shape.width;
  CXCursor child = children.items[0];
  bool is_read = width == node->shape.width && !has_address_space(reader->arena, cursor) &&
                 (has_address_space(reader->arena, child) || is_whole_literal(cursor, child));
  node->kind = NODE_CONVERT;
  if (width > 1 && !node->shape.is_pointer && !is_read) {
    node->kind = NODE_COMPONENTS;
    node->name = last_word(reader, cursor);
  }
}

static NodeKind plain_kind(enum CXCursorKind kind) {
  switch (kind) {
  case CXCursor_ParenExpr:
  case CXCursor_CStyleCastExpr:
  case CXCursor_CompoundLiteralExpr:
    return NODE_CONVERT;
  case CXCursor_ConditionalOperator:
    return NODE_CONDITIONAL;
  case CXCursor_ArraySubscriptExpr:
    return NODE_INDEX;
  case CXCursor_InitListExpr:
    return NODE_LIST;
  case CXCursor_CompoundStmt:
  case CXCursor_DeclStmt:
  case CXCursor_NullStmt:
    return NODE_SEQUENCE;
  case CXCursor_IfStmt:
    return NODE_IF;
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_DoStmt:
    return NODE_LOOP;
  case CXCursor_BreakStmt:
    return NODE_BREAK;
  case CXCursor_ContinueStmt:
    return NODE_CONTINUE;
  case CXCursor_ReturnStmt:
    return NODE_RETURN;
  default:
    return NODE_OTHER;
  }
}

static void classify(Reader *reader, CXCursor cursor, Cursors children, Node *node) {
  switch (cursor.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_FloatingLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr:
  case CXCursor_UnaryExpr:
    read_literal(cursor, node);
    break;
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    read_binary_operator(reader, cursor, node);
    break;
  case CXCursor_UnaryOperator:
    read_unary_operator(cursor, node);
    break;
  case CXCursor_DeclRefExpr:
  case CXCursor_CallExpr:
    read_reference(reader, cursor, node);
    break;
  case CXCursor_UnexposedExpr:
    read_unexposed(reader, cursor, children, node);
    break;
  case CXCursor_UnexposedStmt:
    node->kind = NODE_SEQUENCE;
    EACH (loop, node->children)
      (*loop)->is_unrolled = (*loop)->children.count == 4 && !forbids_unrolling(reader, cursor);
    break;
  default:
    node->kind = plain_kind(cursor.kind);
  }
  if (node->kind == NODE_OTHER)
    node->name = kept(reader->arena, clang_getCursorKindSpelling(cursor.kind));
}

static Node *read_node(Reader *reader, CXCursor cursor);

static bool is_kernel(Arena *arena, CXCursor function) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const char *text = kept(arena, clang_getCursorPrettyPrinted(function, policy));
  clang_PrintingPolicy_dispose(policy);
  return !strncmp(text, "__kernel ", strlen("__kernel ")) ||
         !strncmp(text, "kernel ", strlen("kernel "));
}

static Node *read_declaration(Reader *reader, CXCursor cursor) {
  Arena *arena = reader->arena;
  bool is_function = cursor.kind == CXCursor_FunctionDecl;
  Node *node = declared_node(reader, cursor);
  *node = (Node){is_function ? NODE_FUNCTION : NODE_VARIABLE,
                 position_of(arena, clang_getCursorLocation(cursor)),
                 shape_of(clang_getCursorType(cursor)),
                 .name = kept(arena, clang_getCursorSpelling(cursor)),
                 .is_constant = strstr(type_text(arena, cursor), "const"),
                 .is_kernel = is_function && is_kernel(arena, cursor)};
  Cursors children = children_of(reader, cursor);
  EACH (child, children) {
    node->is_persistent |= child->kind == CXCursor_AnnotateAttr;
    if (child->kind == CXCursor_ParmDecl || child->kind == CXCursor_CompoundStmt)
      APPEND(arena, node->children, read_node(reader, *child));
  }
  CXCursor initial = clang_Cursor_getVarDeclInitializer(cursor);
  if (!clang_Cursor_isNull(initial))
    APPEND(arena, node->children, read_node(reader, initial));
  return node;
}

static bool is_variable(CXCursor cursor) {
  return cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl;
}

static Node *read_node(Reader *reader, CXCursor cursor) {
  Arena *arena = reader->arena;
  if (is_variable(cursor))
    return read_declaration(reader, cursor);
  Node *node = NEW(arena, Node, .at = position_of(arena, clang_getCursorLocation(cursor)),
                   shape_of(clang_getCursorType(cursor)));
  Cursors all = children_of(reader, cursor), children = {0};
  EACH (child, all) {
    bool is_callee = cursor.kind == CXCursor_CallExpr && child == all.items;
    if (!is_callee && (clang_isExpression(child->kind) || clang_isStatement(child->kind) ||
                       is_variable(*child))) {
      APPEND(arena, children, *child);
      APPEND(arena, node->children, read_node(reader, *child));
    }
  }
  classify(reader, cursor, children, node);
  return node;
}

static void pass_on_errors(const Reader *reader) {
  for (unsigned index = 0; index < clang_getNumDiagnostics(reader->unit); index++) {
    CXDiagnostic message = clang_getDiagnostic(reader->unit, index);
    if (clang_getDiagnosticSeverity(message) >= CXDiagnostic_Error)
      report_error(reader->diagnostics,
                   position_of(reader->arena, clang_getDiagnosticLocation(message)), "%s",
                   kept(reader->arena, clang_getDiagnosticSpelling(message)));
    clang_disposeDiagnostic(message);
  }
}

Nodes read_syntax(Arena *arena, Diagnostics *diagnostics, const char *path, Strings flags) {
  Reader reader = {.arena = arena, diagnostics};
  Strings words = {0};
  APPEND_WORDS(arena, &words, "-xcl", "-cl-std=CL2.0", "-cl-no-stdinc", "--target=spir64",
               "-nostdinc", "-include", BUILTINS);
  append_words(arena, &words, flags);
  CXIndex index = clang_createIndex(0, 0);
  reader.unit = clang_parseTranslationUnit(index, path, words.items, words.count, NULL, 0, 0);
  Nodes definitions = {0};
  if (reader.unit)
    pass_on_errors(&reader);
  else
    report_error(diagnostics, (Position){0}, "cannot read '%s'", path);
  if (!diagnostics->errors) {
    Cursors all = children_of(&reader, clang_getTranslationUnitCursor(reader.unit));
    EACH (cursor, all)
      if (is_variable(*cursor) ||
          (cursor->kind == CXCursor_FunctionDecl && clang_isCursorDefinition(*cursor)))
        APPEND(arena, definitions, read_declaration(&reader, *cursor));
  }
  clang_disposeTranslationUnit(reader.unit);
  clang_disposeIndex(index);
  return definitions;
}

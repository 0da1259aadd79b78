/* One walk over the user's code notes where each variable is read and stored. A host read cannot
   see a region's store if an assignment always runs before it, and no region that stores can run
   between the two; in structured code that follows from the order and nesting of the text. */
#include "frontend/c/usage.h"

#include <limits.h>
#include <string.h>

typedef LIST(int) Offsets;

typedef struct Loop Loop;
struct Loop {
  int begin, end;
  const Loop *outer;
};

/* It has run whenever control is between these offsets. */
typedef struct {
  int begin, end;
} Assignment;

/* A read sees the stores that lie between these offsets. */
typedef struct {
  int begin, end;
} Window;

typedef struct {
  bool is_stored, escapes, is_shadowed;
  LIST(Assignment) assignments; /* those that may still cover a read, innermost last */
  LIST(Window) host_reads;
  Offsets region_stores;
  const bool *has_labels; /* its function does, so the text's order means nothing */
} Record;

struct Usage {
  Syntax *syntax;
  Table records;
  Table names; /* of the current function's variables, to their records */
  bool *has_labels;
  const Loop *loop;
  bool is_in_region;
};

/* What the surrounding expression does with an lvalue. */
typedef enum { USE_READ, USE_STORE, USE_UPDATE, USE_ESCAPE } Use;

static Record *record_of(Usage *usage, CXCursor variable) {
  int identity = identity_of(variable);
  Record *record = get_number(&usage->records, identity);
  if (!record) {
    record = NEW(usage->syntax->arena, Record, .has_labels = usage->has_labels);
    put_number(usage->syntax->arena, &usage->records, identity, record);
  }
  return record;
}

static bool is_variable(CXCursor declaration) {
  return declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl;
}

static void note_host_read(Usage *usage, Record *record, int offset) {
  while (record->assignments.count > 0 &&
         record->assignments.items[record->assignments.count - 1].end < offset)
    record->assignments.count--;
  Window window = {0, offset};
  if (record->assignments.count > 0)
    window.begin = record->assignments.items[record->assignments.count - 1].begin;
  for (const Loop *loop = usage->loop; loop && loop->begin >= window.begin; loop = loop->outer)
    window.end = loop->end;
  APPEND(usage->syntax->arena, record->host_reads, window);
}

static void note_use(Usage *usage, CXCursor reference, Use use) {
  CXCursor variable = clang_getCursorReferenced(reference);
  if (!is_variable(variable))
    return;
  Record *record = record_of(usage, variable);
  record->is_stored |= use != USE_READ;
  if (!usage->is_in_region) {
    record->escapes |= use == USE_ESCAPE;
    if (use != USE_STORE)
      note_host_read(usage, record, offset_of(reference));
  } else if (use != USE_READ) {
    APPEND(usage->syntax->arena, record->region_stores, offset_of(reference));
  }
}

/* `statement` has just been walked, and has run whenever control is before `end`. */
static void note_assignments(Usage *usage, CXCursor statement, int end) {
  Syntax *syntax = usage->syntax;
  if (usage->is_in_region || statement.kind != CXCursor_BinaryOperator)
    return;
  Cursors operands = children_of(syntax, statement);
  enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(statement);
  CXCursor target = bare_expression(syntax, operands.items[0]);
  if (op == CXBinaryOperator_Assign && target.kind == CXCursor_DeclRefExpr)
    APPEND(syntax->arena, record_of(usage, clang_getCursorReferenced(target))->assignments,
           (Assignment){end_of(statement), end});
  if (op == CXBinaryOperator_Assign || op == CXBinaryOperator_Comma)
    EACH (operand, operands)
      note_assignments(usage, bare_expression(syntax, *operand), end);
}

static void note_declaration(Usage *usage, CXCursor variable) {
  Arena *arena = usage->syntax->arena;
  const char *name = spelling_of(usage->syntax, variable);
  Record *record = record_of(usage, variable);
  Record *namesake = get_name(&usage->names, name, strlen(name));
  if (namesake)
    namesake->is_shadowed = true;
  put_name(arena, &usage->names, name, strlen(name), record);
  APPEND(arena, record->assignments, (Assignment){offset_of(variable), INT_MAX});
}

static void walk(Usage *usage, CXCursor cursor, Use use);

static void walk_children(Usage *usage, CXCursor cursor, Use use) {
  Cursors children = children_of(usage->syntax, cursor);
  EACH (child, children)
    walk(usage, *child, use);
}

static void walk_block(Usage *usage, CXCursor block) {
  Cursors statements = children_of(usage->syntax, block);
  bool has_cases = false;
  EACH (statement, statements)
    has_cases |= statement->kind == CXCursor_CaseStmt || statement->kind == CXCursor_DefaultStmt;
  int end = end_of(block);
  EACH (statement, statements) {
    walk(usage, *statement, USE_READ);
    if (!has_cases)
      note_assignments(usage, *statement, end);
  }
}

static void walk_loop(Usage *usage, CXCursor statement) {
  Cursors parts = children_of(usage->syntax, statement);
  Loop loop = {begin_of(statement), end_of(statement), usage->loop};
  int first = 0;
  if (statement.kind == CXCursor_ForStmt &&
      !clang_Cursor_isNull(parts_of_for(usage->syntax, statement).start)) {
    walk(usage, parts.items[first++], USE_READ);
    note_assignments(usage, parts.items[0], loop.end);
    loop.begin = end_of(parts.items[0]);
  }
  usage->loop = &loop;
  for (int i = first; i < parts.count; i++)
    walk(usage, parts.items[i], USE_READ);
  usage->loop = loop.outer;
}

/* A clause moves a variable's own value, so naming it there changes nothing. */
static void walk_marker(Usage *usage, const Marker *marker) {
  for (int i = 0; i < marker->expressions.count; i++) {
    CXCursor argument =
        bare_expression(usage->syntax, clang_Cursor_getArgument(marker->call, i + 1));
    bool is_item = marker->expressions.items[i].item && argument.kind == CXCursor_DeclRefExpr;
    bool is_pointer = clang_getCanonicalType(clang_getCursorType(argument)).kind == CXType_Pointer;
    if (!is_item || is_pointer || marker->directive->kind > DIRECTIVE_LOOP)
      walk(usage, argument, USE_READ);
  }
  if (governs_statement(marker->directive->kind)) {
    bool was_in_region = usage->is_in_region;
    usage->is_in_region |= is_compute_construct(marker->directive->kind);
    walk(usage, marker->statement, USE_READ);
    usage->is_in_region = was_in_region;
  }
}

/* A parameter that is declared as an array has that type in libclang, but is a pointer. */
static bool is_array_object(const Syntax *syntax, CXCursor expression) {
  CXCursor bare = bare_expression(syntax, expression);
  return is_array(clang_getCursorType(bare)) &&
         (bare.kind != CXCursor_DeclRefExpr ||
          clang_getCursorReferenced(bare).kind != CXCursor_ParmDecl);
}

/* A store to a part leaves the rest as it was. */
static void walk_part(Usage *usage, CXCursor cursor, Use use) {
  Cursors operands = children_of(usage->syntax, cursor);
  EACH (operand, operands) {
    bool is_whole = is_array_object(usage->syntax, *operand) ||
                    clang_getCanonicalType(clang_getCursorType(*operand)).kind == CXType_Record;
    if (is_whole)
      walk(usage, bare_expression(usage->syntax, *operand), use == USE_STORE ? USE_UPDATE : use);
    else
      walk(usage, *operand, USE_READ);
  }
}

static Use use_by_unary(CXCursor cursor, Use use) {
  switch (clang_getCursorUnaryOperatorKind(cursor)) {
  case CXUnaryOperator_AddrOf:
    return USE_ESCAPE;
  case CXUnaryOperator_PostInc:
  case CXUnaryOperator_PostDec:
  case CXUnaryOperator_PreInc:
  case CXUnaryOperator_PreDec:
    return USE_UPDATE;
  case CXUnaryOperator_Real:
  case CXUnaryOperator_Imag:
  case CXUnaryOperator_Extension:
    return use == USE_STORE ? USE_UPDATE : use;
  default:
    return USE_READ;
  }
}

static void walk_binary(Usage *usage, CXCursor cursor) {
  Cursors operands = children_of(usage->syntax, cursor);
  Use left = cursor.kind == CXCursor_CompoundAssignOperator                         ? USE_UPDATE
             : clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign ? USE_STORE
                                                                                    : USE_READ;
  EACH (operand, operands)
    walk(usage, *operand, operand == operands.items ? left : USE_READ);
}

static void walk(Usage *usage, CXCursor cursor, Use use) {
  const Marker *marker = marker_of(usage->syntax, cursor);
  if (marker) {
    walk_marker(usage, marker);
    return;
  }
  if (is_variable(cursor))
    note_declaration(usage, cursor);
  *usage->has_labels |= cursor.kind == CXCursor_LabelStmt;
  switch (cursor.kind) {
  case CXCursor_DeclRefExpr:
    note_use(usage, cursor, use);
    break;
  case CXCursor_CompoundStmt:
    walk_block(usage, cursor);
    break;
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_DoStmt:
    walk_loop(usage, cursor);
    break;
  case CXCursor_ArraySubscriptExpr:
  case CXCursor_MemberRefExpr:
    walk_part(usage, cursor, use);
    break;
  case CXCursor_UnaryOperator:
    walk_children(usage, cursor, use_by_unary(cursor, use));
    break;
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    walk_binary(usage, cursor);
    break;
  case CXCursor_UnexposedExpr:
    walk_children(usage, cursor, is_array_object(usage->syntax, cursor) ? USE_ESCAPE : use);
    break;
  case CXCursor_ParenExpr:
  case CXCursor_GenericSelectionExpr:
    walk_children(usage, cursor, use);
    break;
  default:
    walk_children(usage, cursor, cursor.kind == CXCursor_GCCAsmStmt ? USE_ESCAPE : USE_READ);
  }
}

Usage *survey_usage(Syntax *syntax) {
  Usage *usage = NEW(syntax->arena, Usage, .syntax = syntax);
  EACH (declaration, syntax->declarations) {
    usage->names = (Table){0};
    usage->has_labels = arena_allocate(syntax->arena, sizeof(bool));
    walk(usage, *declaration, USE_READ);
  }
  return usage;
}

/* NULL if other code than that in the tree may use the variable. */
static const Record *complete_record(const Usage *usage, CXCursor variable) {
  if (usage->syntax->errors.count > 0 || clang_getCursorLinkage(variable) == CXLinkage_External ||
      clang_isVolatileQualifiedType(clang_getCanonicalType(clang_getCursorType(variable))))
    return NULL;
  return get_number(&usage->records, identity_of(variable));
}

bool may_be_changed(const Usage *usage, CXCursor variable) {
  CXType type = clang_getCanonicalType(clang_getCursorType(variable));
  bool is_decayed = variable.kind == CXCursor_ParmDecl && is_array(type);
  if (clang_isConstQualifiedType(type) && !clang_isVolatileQualifiedType(type) && !is_decayed)
    return false;
  const Record *record = complete_record(usage, variable);
  return !record || record->is_stored;
}

static bool has_offset_in(Offsets sorted, Window window) {
  int low = 0, high = sorted.count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted.items[middle] < window.begin)
      low = middle + 1;
    else
      high = middle;
  }
  return low < sorted.count && sorted.items[low] <= window.end;
}

bool may_be_read_by_host(const Usage *usage, CXCursor variable) {
  const Record *record = complete_record(usage, variable);
  if (!record || record->escapes)
    return true;
  if (*record->has_labels || clang_Cursor_hasVarDeclGlobalStorage(variable) == 1)
    return record->host_reads.count > 0;
  EACH (read, record->host_reads)
    if (has_offset_in(record->region_stores, *read))
      return true;
  return false;
}

bool may_be_shadowed(const Usage *usage, CXCursor variable) {
  const Record *record = complete_record(usage, variable);
  return !record || record->is_shadowed;
}

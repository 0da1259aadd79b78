/* Statements. Every `for` stays a general loop; passes find the counted ones. */
#include "frontend/c/lower.h"

#include "frontend/c/tokens.h"

static void lower_into(Lowering *lowering, Stmts *statements, CXCursor cursor);
static Stmt *lower_single(Lowering *lowering, CXCursor cursor);

static Stmt *new_stmt(Lowering *lowering, StmtKind kind, CXCursor cursor) {
  return NEW(lowering->arena, Stmt, kind, .at = cursor_position(lowering, cursor));
}

/* The body of a loop or a branch. */
static Stmt *lower_nested(Lowering *lowering, CXCursor cursor) {
  Stmts statements = {0};
  lower_into(lowering, &statements, cursor);
  return statements.count == 1
             ? statements.items[0]
             : new_block(lowering->arena, cursor_position(lowering, cursor), statements);
}

static Expr *lower_optional(Lowering *lowering, CXCursor cursor) {
  return clang_Cursor_isNull(cursor) ? NULL : lower_expr(lowering, cursor);
}

static void lower_static(Lowering *lowering, CXCursor declaration) {
  if (clang_Cursor_getStorageClass(declaration) == CX_SC_Static &&
      !lower_variable(lowering, declaration)->constant)
    refuse(lowering, declaration,
           "device code can declare a static variable only if it is a constant");
}

/* NULL for one that needs no statement. */
static Stmt *lower_declaration(Lowering *lowering, CXCursor declaration) {
  if (declaration.kind == CXCursor_TypedefDecl) {
    CXType type = clang_getTypedefDeclUnderlyingType(declaration);
    if (is_variably_modified(type))
      put_number(lowering->arena, &lowering->locals, identity_of(declaration),
                 (void *)lower_written_type(lowering, declaration, type));
  }
  Marker *marker = marker_of(lowering->syntax, declaration);
  if (marker && marker->directive->kind == DIRECTIVE_DECLARE)
    refuse_at(lowering, marker->directive->at, "device code cannot contain 'declare'");
  if (declaration.kind != CXCursor_VarDecl)
    return NULL;
  if (clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1) {
    lower_static(lowering, declaration);
    return NULL;
  }
  if (clang_isInvalidDeclaration(declaration))
    refuse(lowering, declaration, "device code cannot use this declaration");
  const Type *type = lower_written_type(lowering, declaration, clang_getCursorType(declaration));
  Symbol *symbol = declare_local(lowering, declaration, type);
  CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
  return new_declare(
      lowering->arena, symbol,
      clang_Cursor_isNull(initializer) ? NULL : lower_initializer(lowering, initializer, type));
}

/* clang silently drops a statement that uses a declaration which it could not read. */
static void require_nothing_between(Lowering *lowering, int begin, int end) {
  Source *source = lowering->syntax->source;
  const char *cursor = source->text + begin;
  int found = (int)(next_token_on_any_line(&cursor).text - source->text);
  if (found < end && source->text[found] != '#')
    refuse_at(lowering, position_of(source, found),
              "device code cannot use a declaration that this relies on");
}

static Stmt *lower_block(Lowering *lowering, CXCursor cursor) {
  Stmt *block = new_stmt(lowering, STMT_BLOCK, cursor);
  Cursors children = children_of(lowering->syntax, cursor);
  int covered = begin_of(cursor) + 1;
  EACH (child, children) {
    require_nothing_between(lowering, covered, begin_of(*child));
    covered = statement_end(lowering->syntax, *child);
    lower_into(lowering, &block->block, *child);
  }
  require_nothing_between(lowering, covered, end_of(cursor) - 1);
  return block;
}

static Stmt *lower_if(Lowering *lowering, CXCursor cursor) {
  Cursors parts = children_of(lowering->syntax, cursor);
  Stmt *stmt = new_stmt(lowering, STMT_IF, cursor);
  stmt->branch.condition = lower_expr(lowering, parts.items[0]);
  stmt->branch.then = lower_nested(lowering, parts.items[1]);
  if (parts.count > 2)
    stmt->branch.otherwise = lower_nested(lowering, parts.items[2]);
  return stmt;
}

static Stmt *lower_repeat(Lowering *lowering, CXCursor cursor, StmtKind kind, ForParts parts) {
  Stmt *stmt = new_stmt(lowering, kind, cursor);
  if (!clang_Cursor_isNull(parts.start))
    lower_into(lowering, &stmt->repeat.start, parts.start);
  stmt->repeat.condition = lower_optional(lowering, parts.condition);
  stmt->repeat.advance = lower_optional(lowering, parts.advance);
  int *enclosing = kind == STMT_SWITCH ? &lowering->enclosing_switches : &lowering->enclosing_loops;
  ++*enclosing;
  stmt->repeat.body = lower_nested(lowering, parts.body);
  --*enclosing;
  return stmt;
}

/* `while`, `do` and `switch`. */
static Stmt *lower_controlled(Lowering *lowering, CXCursor cursor, StmtKind kind) {
  Cursors children = children_of(lowering->syntax, cursor);
  int condition = kind == STMT_DO;
  return lower_repeat(lowering, cursor, kind,
                      (ForParts){clang_getNullCursor(), children.items[condition],
                                 clang_getNullCursor(), children.items[1 - condition]});
}

static Stmt *lower_jump(Lowering *lowering, CXCursor cursor, StmtKind kind, bool stays_inside) {
  if (!stays_inside)
    refuse(lowering, cursor, "'%s' cannot leave a compute construct",
           kind == STMT_BREAK      ? "break"
           : kind == STMT_CONTINUE ? "continue"
                                   : "return");
  Stmt *stmt = new_stmt(lowering, kind, cursor);
  stmt->expr = lower_optional(lowering, last_child(lowering->syntax, cursor));
  return stmt;
}

static Stmt *lower_goto(Lowering *lowering, CXCursor cursor) {
  Stmt *stmt = new_stmt(lowering, STMT_GOTO, cursor);
  stmt->label = spelling_of(lowering->syntax, last_child(lowering->syntax, cursor));
  APPEND(lowering->arena, lowering->gotos, cursor);
  return stmt;
}

static Stmt *new_directed(Lowering *lowering, Directive *directive, Stmt *body) {
  return NEW(lowering->arena, Stmt, STMT_DIRECTIVE, directive->at, .directed = {directive, body});
}

static Stmt *lower_loop_construct(Lowering *lowering, Directive *loop, CXCursor statement) {
  const Marker *inner = marker_of(lowering->syntax, statement);
  if (statement.kind != CXCursor_ForStmt)
    reject_at(lowering, inner ? inner->directive->at : cursor_position(lowering, statement),
              "a 'loop' directive must be followed by a 'for' loop");
  return new_directed(lowering, loop, lower_single(lowering, statement));
}

static Stmt *lower_marker(Lowering *lowering, Marker *marker) {
  Directive *directive = marker->directive;
  DirectiveKind kind = directive->kind;
  if (kind != DIRECTIVE_LOOP && kind != DIRECTIVE_ATOMIC && kind != DIRECTIVE_CACHE &&
      kind != DIRECTIVE_REFLECT)
    reject_at(lowering, directive->at, "'%s' cannot stand in a %s", directive_name(kind),
              lowering->is_function ? "function that device code calls" : "compute construct");
  lower_directive(lowering, marker);
  if (kind == DIRECTIVE_LOOP)
    return lower_loop_construct(lowering, directive, marker->statement);
  return new_directed(lowering, directive,
                      kind == DIRECTIVE_ATOMIC ? lower_nested(lowering, marker->statement) : NULL);
}

static Stmt *lower_single(Lowering *lowering, CXCursor cursor) {
  Marker *marker = marker_of(lowering->syntax, cursor);
  if (marker)
    return lower_marker(lowering, marker);
  if (clang_isExpression(cursor.kind))
    return new_expr_stmt(lowering->arena, lower_expr(lowering, cursor));
  switch (cursor.kind) {
  case CXCursor_CompoundStmt:
    return lower_block(lowering, cursor);
  case CXCursor_IfStmt:
    return lower_if(lowering, cursor);
  case CXCursor_ForStmt:
    return lower_repeat(lowering, cursor, STMT_FOR, parts_of_for(lowering->syntax, cursor));
  case CXCursor_WhileStmt:
    return lower_controlled(lowering, cursor, STMT_FOR);
  case CXCursor_DoStmt:
    return lower_controlled(lowering, cursor, STMT_DO);
  case CXCursor_SwitchStmt:
    return lower_controlled(lowering, cursor, STMT_SWITCH);
  case CXCursor_BreakStmt:
    return lower_jump(lowering, cursor, STMT_BREAK,
                      lowering->enclosing_loops + lowering->enclosing_switches > 0);
  case CXCursor_ContinueStmt:
    return lower_jump(lowering, cursor, STMT_CONTINUE, lowering->enclosing_loops > 0);
  case CXCursor_ReturnStmt:
    return lower_jump(lowering, cursor, STMT_RETURN, lowering->is_function);
  case CXCursor_GotoStmt:
    return lower_goto(lowering, cursor);
  case CXCursor_GCCAsmStmt:
    refuse(lowering, cursor, "device code cannot contain assembly");
  default:
    refuse(lowering, cursor, "device code cannot use this kind of statement");
  }
}

/* In the IR a label stands beside its statement rather than around it. */
static void lower_labelled(Lowering *lowering, Stmts *statements, CXCursor cursor) {
  Cursors parts = children_of(lowering->syntax, cursor);
  bool is_case = cursor.kind != CXCursor_LabelStmt;
  Stmt *mark = new_stmt(lowering, is_case ? STMT_CASE : STMT_LABEL, cursor);
  if (is_case && lowering->enclosing_switches == 0)
    refuse(lowering, cursor, "a 'switch' cannot jump into a compute construct");
  if (parts.count > 2)
    refuse(lowering, cursor, "device code cannot use a range of cases");
  if (!is_case)
    mark->label = spelling_of(lowering->syntax, cursor);
  else if (parts.count == 2)
    mark->expr = lower_expr(lowering, parts.items[0]);
  APPEND(lowering->arena, *statements, mark);
  lower_into(lowering, statements, parts.items[parts.count - 1]);
}

static void add_statement(Lowering *lowering, Stmts *statements, Stmt *stmt) {
  EACH (hoisted, lowering->hoisted)
    APPEND(lowering->arena, *statements, *hoisted);
  lowering->hoisted = (Stmts){0};
  if (stmt)
    APPEND(lowering->arena, *statements, stmt);
}

static void lower_into(Lowering *lowering, Stmts *statements, CXCursor cursor) {
  Stmts hoisted_outside = lowering->hoisted;
  lowering->hoisted = (Stmts){0};
  descend(lowering, cursor);
  if (cursor.kind == CXCursor_DeclStmt) {
    Cursors declarations = children_of(lowering->syntax, cursor);
    EACH (declaration, declarations)
      add_statement(lowering, statements, lower_declaration(lowering, *declaration));
  } else if (cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_CaseStmt ||
             cursor.kind == CXCursor_DefaultStmt) {
    lower_labelled(lowering, statements, cursor);
  } else if (cursor.kind == CXCursor_UnexposedStmt &&
             children_of(lowering->syntax, cursor).count == 1) {
    /* A statement with attributes, such as `fallthrough`. */
    lower_into(lowering, statements, last_child(lowering->syntax, cursor));
  } else if (cursor.kind != CXCursor_NullStmt) {
    add_statement(lowering, statements, lower_single(lowering, cursor));
  } else if (lowering->syntax->source->text[begin_of(cursor)] != ';') {
    require_nothing_between(lowering, begin_of(cursor), end_of(cursor));
  }
  lowering->depth--;
  lowering->hoisted = hoisted_outside;
}

Stmt *lower_body(Lowering *lowering, CXCursor cursor, const Marker *combined) {
  require_clean(lowering, cursor);
  Stmt *body = combined ? lower_loop_construct(lowering, combined->loop, cursor)
                        : lower_nested(lowering, cursor);
  EACH (jump, lowering->gotos) {
    int label = offset_of(clang_getCursorReferenced(last_child(lowering->syntax, *jump)));
    if (label < begin_of(cursor) || label > end_of(cursor))
      refuse(lowering, *jump, "'goto' cannot leave a compute construct");
  }
  if (lowering->hoisted.count == 0)
    return body;
  return new_sequence(lowering->arena, new_block(lowering->arena, body->at, lowering->hoisted),
                      body);
}

static Expr *as_void(Arena *arena, Expr *expr) {
  return new_cast(arena, basic_type(TYPE_VOID), expr ? expr : new_integer(arena, 0));
}

/* The statement's effects and value. NULL if it has neither. */
static Expr *as_expression(Lowering *lowering, Stmt *stmt) {
  Arena *arena = lowering->arena;
  if (!stmt)
    return NULL;
  if (stmt->kind == STMT_EXPR)
    return stmt->expr;
  if (stmt->kind == STMT_IF)
    return new_conditional(arena, stmt->branch.condition,
                           as_void(arena, as_expression(lowering, stmt->branch.then)),
                           as_void(arena, as_expression(lowering, stmt->branch.otherwise)));
  if (stmt->kind == STMT_DECLARE && stmt->declare.symbol->type->kind != TYPE_ARRAY) {
    APPEND(arena, lowering->hoisted, new_declare(arena, stmt->declare.symbol, NULL));
    Expr *variable = new_variable(arena, stmt->declare.symbol);
    return stmt->declare.initial ? new_assign(arena, OP_NONE, variable, stmt->declare.initial)
                                 : NULL;
  }
  if (stmt->kind != STMT_BLOCK)
    refuse_at(lowering, stmt->at, "device code cannot use this inside an expression");
  Expr *sequence = NULL;
  EACH (inner, stmt->block) {
    Expr *next = as_expression(lowering, *inner);
    if (next)
      sequence = sequence ? new_binary(arena, OP_COMMA, sequence, next) : next;
  }
  return sequence;
}

Expr *lower_statement_value(Lowering *lowering, CXCursor block) {
  Expr *value = as_expression(lowering, lower_block(lowering, block));
  return value ? value : as_void(lowering->arena, NULL);
}

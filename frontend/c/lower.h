/* Lowering clang's tree to the IR. Only regions, the functions that they call and the expressions
   of directives are lowered; all else stays text. */
#ifndef FRONTEND_C_LOWER_H
#define FRONTEND_C_LOWER_H

#include "frontend/c/usage.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <setjmp.h>

/* What all lowerings of a unit share. Tables are keyed by `identity_of`. */
typedef struct {
  Unit *unit;
  Syntax *syntax;
  const Usage *usage;
  Table symbols, records, callees;
  Table routines;    /* to the Directive that names the function */
  Table undeclared;  /* functions with no declaration of their own, by name */
  LIST(Piece) stubs; /* for the end of the host file */
  bool uses_register;
} Program;

typedef struct {
  Position at;
  const char *message; /* NULL if there was no failure */
  Position call;       /* the outermost one, if it lies in a called function */
  bool is_invalid;     /* the program is wrong, rather than beyond what a device can run */
} Failure;

/* The lowering of one region, function or expression. */
typedef struct {
  Program *program;
  Syntax *syntax;
  Arena *arena;
  Table locals;  /* the symbols and variable-length typedefs that it has declared */
  Stmts hoisted; /* declarations that must come before the current statement */
  int depth;
  bool is_function;
  bool is_on_host; /* an expression of a directive */
  int enclosing_loops, enclosing_switches;
  Cursors gotos;
  Position call; /* that is being lowered */
  Failure failure;
  jmp_buf escape;
} Lowering;

/* lower.c */
typedef void LoweringTask(Lowering *lowering, void *context);
Failure attempt(Program *program, LoweringTask *task, void *context);
void report_failure(const Program *program, Failure failure);
/* These abandon the attempt. Device code is refused; an invalid program is rejected. */
_Noreturn void give_up(Lowering *lowering, Failure failure);
PRINTF_LIKE(3) _Noreturn void refuse_at(Lowering *lowering, Position at, const char *pattern, ...);
#define refuse(lowering, cursor, ...)                                                              \
  refuse_at(lowering, cursor_position(lowering, cursor), __VA_ARGS__)
PRINTF_LIKE(3) _Noreturn void reject_at(Lowering *lowering, Position at, const char *pattern, ...);
Position cursor_position(const Lowering *lowering, CXCursor cursor);
/* Call before lowering a nested node, and lower `depth` again afterwards. */
void descend(Lowering *lowering, CXCursor cursor);
/* Refuses code that clang could not read. */
void require_clean(Lowering *lowering, CXCursor code);

/* lower_type.c */
/* Where an array's run-time lengths come from. With neither member they are unknown. */
typedef struct {
  const char *host_text; /* an lvalue of the type, for `sizeof` */
  Cursors sizes;         /* the declarator's size expressions, innermost first */
} Lengths;
const Type *lower_type(Lowering *lowering, CXCursor at, CXType type, Lengths lengths);
/* The type that a declaration or cast in lowered code spells. */
const Type *lower_written_type(Lowering *lowering, CXCursor cursor, CXType type);
Cursors size_expressions(const Lowering *lowering, CXCursor cursor);
bool is_variably_modified(CXType type);
Expr *new_host_value(Lowering *lowering, CXCursor at, const char *name, const char *text);
/* Follows anonymous members. */
bool find_member(const Type *record, const char *name, int *field);
bool is_padding(const Field *field);

/* lower_symbol.c */
Symbol *lower_variable(Lowering *lowering, CXCursor declaration);
Symbol *declare_local(Lowering *lowering, CXCursor declaration, const Type *type);
/* A variable that is declared just before the current statement. */
Symbol *hoist_temporary(Lowering *lowering, const char *name, const Type *type, CXCursor at);

/* lower_function.c */
Function *lower_callee(Lowering *lowering, CXCursor declaration, Exprs arguments);
/* A nameless function of this type. Without a prototype, the arguments show what it takes. */
Function *lower_signature(Lowering *lowering, CXCursor at, CXType type, Exprs arguments);
/* Finds the function that each `routine` directive names. */
void note_routines(Program *program);
void lower_routines(Program *program);

/* host_calls.c */
bool can_have_stub(const Function *function);
/* Makes a static function into a stub that calls it. */
void call_on_host(Program *program, Function *function);
Expr *lower_function_address(Lowering *lowering, CXCursor reference);
Expr *lower_indirect_call(Lowering *lowering, CXCursor call, CXCursor pointer);

/* lower_builtin.c: NULL unless the callee is one of the compilers' built-in functions. */
Expr *lower_builtin(Lowering *lowering, CXCursor call, const char *name);

/* lower_expr.c */
Expr *lower_expr(Lowering *lowering, CXCursor cursor);
Exprs lower_arguments(Lowering *lowering, CXCursor call, int first);

/* lower_initializer.c */
Expr *lower_initializer(Lowering *lowering, CXCursor cursor, const Type *type);

/* lower_stmt.c */
/* The statement of a region, or the body of a function. */
Stmt *lower_body(Lowering *lowering, CXCursor cursor, const Marker *combined);
/* A statement expression, as an expression. */
Expr *lower_statement_value(Lowering *lowering, CXCursor block);

/* lower_directive.c: types the marker's expressions and checks them. */
void lower_directive(Lowering *lowering, Marker *marker);

#endif

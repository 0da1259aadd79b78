/* Prints the IR as C. Targets change the spelling through a Dialect. */
#ifndef IR_PRINTER_H
#define IR_PRINTER_H

#include "ir/tree.h"

typedef struct Printer Printer;

/* Any member may be NULL. A hook returns NULL or false to get plain C. */
typedef struct {
  /* Names that the target or its headers take. Users' names give way to them. */
  bool (*is_reserved)(const char *name);
  const char *(*basic_type)(TypeKind kind);
  /* The text must bind like a primary expression. EXPR_ACCESS and EXPR_FETCH need this hook. */
  const char *(*expr)(Printer *printer, const Expr *expr);
  /* STMT_LAUNCH needs this hook. Without it a directive prints as its body alone. */
  bool (*stmt)(Printer *printer, const Stmt *stmt);
  /* Prints what a called function needs at file scope, in place of its definition or prototype. */
  bool (*function)(Printer *printer, const Function *function);
  const char *constant_storage; /* in place of "static const" */
  bool packs_records;           /* the target would lay records out otherwise than the host */
} Dialect;

/* `dialect` may be NULL. The printer lives in the arena. */
Printer *printer_create(Arena *arena, const Dialect *dialect, void *context);
Arena *printer_arena(const Printer *printer);
void *printer_context(const Printer *printer);
const char *printed_text(Printer *printer);

/* One line, indented by the braces that start and end the lines so far. */
PRINTF_LIKE(2) void print_line(Printer *printer, const char *pattern, ...);
/* At most one in a row, and none after an opening brace. */
void print_blank(Printer *printer);
void print_verbatim(Printer *printer, const char *text);
/* Users' text cannot end the comment. */
PRINTF_LIKE(2) void print_comment(Printer *printer, const char *pattern, ...);
/* From now on statements are preceded by #line directives that lead to the user's source. */
void print_source_lines(Printer *printer);
/* A C string literal of these bytes. */
const char *quoted(Arena *arena, const char *text);

/* Names last until the brace that is open when they are taken closes. So that a function's
   parameters and a loop's counter end with it, wrap it in these two. */
void open_names(Printer *printer);
void close_names(Printer *printer);
/* The wanted name, or a variant if that is reserved or visible. */
PRINTF_LIKE(2) const char *fresh_name(Printer *printer, const char *pattern, ...);
/* Takes a fresh name for the symbol, which later uses get. */
const char *declare_name(Printer *printer, const Symbol *symbol);
/* Makes later uses of the symbol print as `text`. */
void bind_name(Printer *printer, const Symbol *symbol, const char *text);
const char *symbol_name(Printer *printer, const Symbol *symbol);
const char *function_name(Printer *printer, const Function *function);
void bind_function_name(Printer *printer, const Function *function, const char *name);

/* `double (*a)[8]`. With an empty declarator it is the type's name. */
const char *declaration_text(Printer *printer, const Type *type, const char *declarator);
const char *expr_text(Printer *printer, const Expr *expr);
/* In parentheses if it binds less tightly than the right operand of `op` must. */
const char *operand_text(Printer *printer, const Expr *expr, Operator op);
const char *operator_spelling(Operator op);

void print_stmt(Printer *printer, const Stmt *stmt);
/* A block's statements without its braces. */
void print_contents(Printer *printer, const Stmt *stmt);
/* Define, once each and at file scope, what a tree refers to: records with the host's layout,
   symbols with a constant, and functions (static if they have a body, else declared; the
   target declares the math functions). */
void print_type_definitions(Printer *printer, const Type *type);
void print_dependencies(Printer *printer, const Stmt *stmt);
/* For one of its bodies, with its parameters, results and bounds. */
void print_kernel_dependencies(Printer *printer, const Kernel *kernel, const Stmt *body);
void print_function_definitions(Printer *printer, const Function *function);
void print_prototype(Printer *printer, const Function *function, const char *specifiers,
                     const char *suffix);
/* A definition under the function's current name. `specifiers` is "static " or the like. */
void print_function(Printer *printer, const Function *function, const char *specifiers);

/* Plain C with the user's names, for messages. */
const char *describe_expr(Arena *arena, const Expr *expr);

#endif

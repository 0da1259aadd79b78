/* Statements as C text. Bodies always get braces. */
#include "ir/printer_state.h"

#include "ir/build.h"
#include "ir/walk.h"

static const char *declare_text(Printer *printer, const Stmt *stmt) {
  const Symbol *symbol = stmt->declare.symbol;
  const char *text = declaration_text(printer, symbol->type, declare_name(printer, symbol));
  if (!stmt->declare.initial)
    return text;
  return format(printer->arena, "%s = %s", text, initialiser_text(printer, stmt->declare.initial));
}

static void print_if(Printer *printer, const Stmt *stmt) {
  print_line(printer, "if (%s) {", expr_text(printer, stmt->branch.condition));
  print_contents(printer, stmt->branch.then);
  const Stmt *rest = stmt->branch.otherwise;
  for (; rest && rest->kind == STMT_IF; rest = rest->branch.otherwise) {
    print_line(printer, "} else if (%s) {", expr_text(printer, rest->branch.condition));
    print_contents(printer, rest->branch.then);
  }
  if (rest) {
    print_line(printer, "} else {");
    print_contents(printer, rest);
  }
  print_line(printer, "}");
}

/* `i < n` reads better than `i <= n - 1`, and stays right for an unsigned n of 0. */
static const char *loop_test_text(Printer *printer, const Range *range, const char *counter) {
  const Expr *last = range->last;
  const char *relation = range->descending ? ">" : "<";
  Operator step_back = range->descending ? OP_ADD : OP_SUBTRACT;
  if (last->kind == EXPR_BINARY && last->binary.op == step_back &&
      equals_constant(last->binary.right, 1))
    return format(printer->arena, "%s %s %s", counter, relation,
                  operand_text(printer, last->binary.left, OP_LESS));
  if (last->kind == EXPR_INTEGER && !range->descending && last->integer < 1L << 30)
    return format(printer->arena, "%s < %ld", counter, last->integer + 1);
  return format(printer->arena, "%s %s= %s", counter, relation,
                operand_text(printer, last, OP_LESS));
}

static void print_loop(Printer *printer, const Stmt *stmt) {
  const Range *range = &stmt->loop.range;
  open_names(printer);
  const char *first = initialiser_text(printer, range->first);
  const char *counter = range->declares ? declare_name(printer, range->counter)
                                        : symbol_name(printer, range->counter);
  const char *advance =
      equals_constant(range->step, 1) ? "++"
      : equals_constant(range->step, -1)
          ? "--"
          : format(printer->arena, " += %s", initialiser_text(printer, range->step));
  print_line(printer, "for (%s = %s; %s; %s%s) {",
             range->declares ? declaration_text(printer, range->counter->type, counter) : counter,
             first, loop_test_text(printer, range, counter), counter, advance);
  print_contents(printer, stmt->loop.body);
  print_line(printer, "}");
  close_names(printer);
}

static const char *optional_text(Printer *printer, const Expr *expr) {
  return expr ? format(printer->arena, " %s", expr_text(printer, expr)) : "";
}

static void print_for(Printer *printer, const Stmt *stmt) {
  Stmts start = stmt->repeat.start;
  const char *start_text = "";
  open_names(printer);
  if (start.count == 1) {
    start_text = start.items[0]->kind == STMT_DECLARE ? declare_text(printer, start.items[0])
                                                      : expr_text(printer, start.items[0]->expr);
  } else if (start.count > 1) {
    print_line(printer, "{");
    EACH (inner, start)
      print_stmt(printer, *inner);
  }
  if (!*start_text && stmt->repeat.condition && !stmt->repeat.advance)
    print_line(printer, "while (%s) {", expr_text(printer, stmt->repeat.condition));
  else
    print_line(printer, "for (%s;%s;%s) {", start_text,
               optional_text(printer, stmt->repeat.condition),
               optional_text(printer, stmt->repeat.advance));
  print_contents(printer, stmt->repeat.body);
  print_line(printer, "}");
  if (start.count > 1)
    print_line(printer, "}");
  close_names(printer);
}

void print_stmt(Printer *printer, const Stmt *stmt) {
  if (!stmt)
    return;
  if (stmt->kind != STMT_BLOCK)
    mark_source_line(printer, stmt->at);
  if (printer->dialect.stmt && printer->dialect.stmt(printer, stmt))
    return;
  switch (stmt->kind) {
  case STMT_EXPR:
    print_line(printer, "%s;", expr_text(printer, stmt->expr));
    break;
  case STMT_DECLARE:
    print_line(printer, "%s;", declare_text(printer, stmt));
    break;
  case STMT_BLOCK:
    print_line(printer, "{");
    print_contents(printer, stmt);
    print_line(printer, "}");
    break;
  case STMT_IF:
    print_if(printer, stmt);
    break;
  case STMT_LOOP:
    print_loop(printer, stmt);
    break;
  case STMT_FOR:
    print_for(printer, stmt);
    break;
  case STMT_DO:
    print_line(printer, "do {");
    print_contents(printer, stmt->repeat.body);
    print_line(printer, "} while (%s);", expr_text(printer, stmt->repeat.condition));
    break;
  case STMT_SWITCH:
    print_line(printer, "switch (%s) {", expr_text(printer, stmt->repeat.condition));
    print_contents(printer, stmt->repeat.body);
    print_line(printer, "}");
    break;
  case STMT_CASE:
    print_line(printer, "%s%s:;", stmt->expr ? "case" : "default",
               optional_text(printer, stmt->expr));
    break;
  case STMT_BREAK:
    print_line(printer, "break;");
    break;
  case STMT_CONTINUE:
    print_line(printer, "continue;");
    break;
  case STMT_RETURN:
    print_line(printer, "return%s;", optional_text(printer, stmt->expr));
    break;
  case STMT_GOTO:
    print_line(printer, "goto label_%s;", stmt->label);
    break;
  case STMT_LABEL:
    print_line(printer, "label_%s:;", stmt->label);
    break;
  case STMT_DIRECTIVE:
    print_stmt(printer, stmt->directed.body);
    break;
  case STMT_LAUNCH:
    internal_fault("a launch outside control code");
  }
}

void print_contents(Printer *printer, const Stmt *stmt) {
  if (stmt && stmt->kind == STMT_BLOCK)
    EACH (inner, stmt->block)
      print_stmt(printer, *inner);
  else
    print_stmt(printer, stmt);
}

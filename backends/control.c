/* A region's function: takes the host's variables, runs the control code, and stores the shared
   scalars that it changed. */
#include "backends/regions.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/flow.h"
#include "passes/rewrite.h"

#include <string.h>

static const char *scope_name(Printer *printer) {
  return ((const RegionFile *)printer_context(printer))->scope;
}

static const char *fetch_text(Printer *printer, const Type *type, const char *address) {
  Arena *arena = printer_arena(printer);
  return format(arena, "(*(%s)acc2mncl_fetch(%s, (%s){0}, %s, %ld))",
                declaration_text(printer, pointer_type(arena, type), ""), scope_name(printer),
                declaration_text(printer, array_type(arena, type, new_integer(arena, 1)), ""),
                address, type_size(type));
}

static const char *address_text(Printer *printer, const Expr *fetch) {
  return format(printer_arena(printer), "&%s",
                operand_text(printer, fetch->unary.operand, OP_ADDRESS));
}

const char *control_expr_text(Printer *printer, const Expr *expr) {
  if (expr->kind == EXPR_FETCH)
    return fetch_text(printer, expr->type, address_text(printer, expr));
  const char *name = expr->kind == EXPR_CALL ? expr->call.function->name : "";
  if (strcmp(name, "acc_on_device") == 0)
    name = "acc2mncl_on_device";
  if (strncmp(name, "acc2mncl_", strlen("acc2mncl_")) != 0)
    return NULL;
  return format(printer_arena(printer), "%s(%s, %s)", name, scope_name(printer),
                operand_text(printer, expr->call.arguments.items[0], OP_NONE));
}

static void print_temporary(Printer *printer, const Symbol *symbol, const Type *type,
                            const char *initial) {
  Arena *arena = printer_arena(printer);
  const char *bytes = expr_text(printer, new_size_of(arena, type));
  /* A scope of its own ends it with its block, which may be inside a time loop. */
  const char *owner = fresh_name(printer, "%s_scope", symbol->name);
  print_line(printer, "__attribute__((cleanup(acc2mncl_end))) acc2mncl_scope *%s =", owner);
  print_line(printer, "    acc2mncl_begin(0, %s, %d, ACC2MNCL_IMMEDIATE, 1);",
             symbol->at.file ? quoted(arena, symbol->at.file) : "0", symbol->at.line);
  print_line(printer, "%s = acc2mncl_temporary(%s, %s, %s);",
             declaration_text(printer, decayed(arena, type), declare_name(printer, symbol)), owner,
             bytes, initial);
}

bool print_control_stmt(Printer *printer, const Stmt *stmt) {
  if (stmt->kind == STMT_LAUNCH) {
    print_launch(printer, stmt->kernel);
  } else if (stmt->kind == STMT_DECLARE && stmt->declare.symbol->type->kind == TYPE_ARRAY) {
    const Expr *initial = stmt->declare.initial;
    print_temporary(printer, stmt->declare.symbol, stmt->declare.symbol->type,
                    initial ? expr_text(printer, initial) : "0");
  } else if (stmt->kind == STMT_EXPR && stmt->expr->kind == EXPR_ASSIGN &&
             stmt->expr->binary.left->kind == EXPR_FETCH) {
    const Expr *value = stmt->expr->binary.right;
    print_line(printer, "acc2mncl_store(%s, %s, &%s, %ld);", scope_name(printer),
               address_text(printer, stmt->expr->binary.left),
               operand_text(printer, value, OP_ADDRESS), type_size(value->type));
  } else {
    return false;
  }
  return true;
}

typedef struct {
  const Region *region;
  Symbols addressed, assigned;
} Control;

static void print_private_array(Printer *printer, const Symbol *symbol, const Item *item,
                                bool is_copied, const char *host) {
  Arena *arena = printer_arena(printer);
  const Type *type = private_type(arena, item, symbol);
  const Expr *lower = item->sections.count ? item->sections.items[0].lower.expr : NULL;
  if (symbol->type->kind != TYPE_POINTER || !lower || equals_constant(lower, 0)) {
    print_temporary(printer, symbol, type, is_copied ? host : "0");
    return;
  }
  const char *start = format(arena, "(%s)%s + %s", declaration_text(printer, symbol->type, ""),
                             host, operand_text(printer, lower, OP_ADD));
  print_temporary(printer, symbol,
                  array_type(arena, symbol->type->pointee, item->sections.items[0].length.expr),
                  is_copied ? start : "0");
  print_line(printer, "%s -= %s;", symbol_name(printer, symbol), expr_text(printer, lower));
}

/* Returns whether the variable must be stored at the end. */
static bool print_capture(Printer *printer, const Control *control, Symbol *symbol,
                          const char *host) {
  Arena *arena = printer_arena(printer);
  const Item *copied = find_item(control->region->directive, CLAUSE_FIRSTPRIVATE, symbol);
  const Item *own = copied ? copied : find_item(control->region->directive, CLAUSE_PRIVATE, symbol);
  const Type *type = decayed(arena, symbol->type);
  const char *pointer = declaration_text(printer, pointer_type(arena, type), "");
  if (own && private_type(arena, own, symbol)->kind == TYPE_ARRAY) {
    print_private_array(printer, symbol, own, copied, host);
    return false;
  }
  if (!own && !is_indexable(symbol->type) && contains_symbol(control->addressed, symbol)) {
    bind_name(printer, symbol, format(arena, "(*(%s)%s)", pointer, host));
    return false;
  }
  const char *value = type->kind == TYPE_POINTER ? host
                      : copied                   ? format(arena, "*(%s)%s", pointer, host)
                      : own                      ? is_record(type) ? "{0}" : "0"
                                                 : fetch_text(printer, type, host);
  print_line(printer, "%s = %s;", declaration_text(printer, type, declare_name(printer, symbol)),
             value);
  return !own && type->kind != TYPE_POINTER && contains_symbol(control->assigned, symbol);
}

void print_region_function(Printer *printer, const Region *region) {
  RegionFile *file = printer_context(printer);
  Arena *arena = printer_arena(printer);
  print_blank(printer);
  print_dependencies(printer, region->body);
  EACH (capture, region->captures)
    print_type_definitions(printer, (*capture)->type);
  open_names(printer);
  file->scope = fresh_name(printer, "scope");
  Strings parameters = {0};
  const char **hosts = arena_allocate(arena, region->captures.count * sizeof *hosts);
  APPEND(arena, parameters, format(arena, "acc2mncl_scope *%s", file->scope));
  EACH (capture, region->captures) {
    bool is_value = (*capture)->is_host_value;
    const char *host = is_value ? declare_name(printer, *capture)
                                : fresh_name(printer, "host_%s", (*capture)->name);
    hosts[capture - region->captures.items] = host;
    APPEND(arena, parameters, format(arena, is_value ? "long %s" : "void *%s", host));
  }
  print_comment(printer, "%s:%d: %s", region->directive->at.file, region->directive->at.line,
                region->directive->text);
  /* Optimising the descriptions of launches would take a fifth of the compile time, for nothing. */
  print_line(printer, "__attribute__((optimize(\"Og\")))");
  print_line(printer, "void %s(%s) {", region_function_name(file->unit, region),
             join(arena, parameters, ", "));
  print_line(printer, "acc2mncl_enter_region(%s);", file->scope);

  Control control = {region, addressed_symbols(arena, region->body),
                     assigned_symbols(arena, region->body)};
  Strings stores = {0};
  for (int index = 0; index < region->captures.count; index++) {
    Symbol *symbol = region->captures.items[index];
    if (!symbol->is_host_value && print_capture(printer, &control, symbol, hosts[index]))
      APPEND(arena, stores,
             format(arena, "acc2mncl_store(%s, %s, &%s, %ld);", file->scope, hosts[index],
                    symbol_name(printer, symbol), type_size(symbol->type)));
  }
  print_contents(printer, region->body);
  EACH (store, stores)
    print_line(printer, "%s", *store);
  print_line(printer, "}");
  close_names(printer);
  file->scope = NULL;
}

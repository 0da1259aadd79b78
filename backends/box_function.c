/* A kernel as a host function that runs any box of its iterations on global memory. */
#include "backends/regions.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/effects.h"

const char *argument_member_name(Arena *arena, const Kernel *kernel, int parameter) {
  return format(arena, "%s_%d", kernel->parameters.items[parameter]->name, parameter);
}

bool print_atomic(Printer *printer, const Stmt *stmt) {
  const Kernel *kernel = ((const RegionFile *)printer_context(printer))->kernel;
  const Directive *directive = directive_of(stmt, DIRECTIVE_ATOMIC);
  const Expr *target = directive ? atomic_target(stmt) : NULL;
  if (!target || (kernel && (kernel->needs & NEEDS_ORDER)) || type_size(target->type) > 8 ||
      is_complex(target->type))
    return false;
  print_line(printer, "#pragma omp atomic %s",
             find_clause(directive, CLAUSE_READ)    ? "read"
             : find_clause(directive, CLAUSE_WRITE) ? "write"
                                                    : "update");
  print_line(printer, "%s;", expr_text(printer, unwrapped(stmt->directed.body)->expr));
  return true;
}

static void print_argument_block(Printer *printer, const Kernel *kernel) {
  print_line(printer, "struct %s_arguments {", kernel->name);
  for (int index = 0; index < kernel->parameters.count; index++) {
    const Type *type = kernel->parameters.items[index]->type;
    const char *member = argument_member_name(printer_arena(printer), kernel, index);
    print_line(printer, "%s;",
               is_indexable(type) ? format(printer_arena(printer), "void *%s", member)
                                  : declaration_text(printer, type, member));
  }
  print_line(printer, "};");
  print_blank(printer);
}

/* NULL if the innermost axis should not be a vector loop. */
static const char *vector_clauses(Printer *printer, const Kernel *kernel, const char *box) {
  Arena *arena = printer_arena(printer);
  if (kernel->needs || contains_stmt(kernel->body, STMT_LOOP) ||
      contains_stmt(kernel->body, STMT_LABEL))
    return NULL;
  const char *clauses = kernel->is_speculative ? format(arena, " if(!%s->in_order)", box) : "";
  EACH (result, kernel->results) {
    if (result->op == OP_PICK || !is_scalar(result->symbol->type))
      return NULL;
    clauses = format(arena, "%s reduction(%s:%s)", clauses, operator_spelling(result->op),
                     symbol_name(printer, result->symbol));
  }
  return clauses;
}

/* One end of the box, or of a triangular loop if that comes sooner. */
static const char *print_end(Printer *printer, const Range *range, const char *box, int axis,
                             bool is_low, const char *role) {
  Arena *arena = printer_arena(printer);
  const char *name = fresh_name(printer, "%s_%s", range->counter->name, role);
  Expr *own = is_low != range->descending ? range->first : range->last;
  print_line(printer, "%s = %s->%s[%d];", declaration_text(printer, range->counter->type, name),
             box, is_low ? "least" : "greatest", axis);
  Symbols used = {0};
  collect_expr_symbols(arena, own, &used);
  EACH (symbol, used)
    if (!(*symbol)->constant &&
        !contains_symbol(((const RegionFile *)printer_context(printer))->kernel->parameters,
                         *symbol)) {
      const char *end = operand_text(printer, own, OP_LESS);
      print_line(printer, "%s = %s %s %s ? %s : %s;", name, name, is_low ? ">" : "<", end, name,
                 end);
      break;
    }
  return name;
}

static void print_axis(Printer *printer, const Kernel *kernel, int axis, const char *box) {
  const Range *range = &kernel->axes.items[axis].range;
  const char *first = print_end(printer, range, box, axis, !range->descending, "first");
  const char *last = print_end(printer, range, box, axis, range->descending, "last");
  const char *step = operand_text(printer, range->step, OP_REMAINDER);
  if (!equals_constant(range->step, range->descending ? -1 : 1))
    print_line(printer, "%s += (%s - (%s - %s) %% %s) %% %s;", first, step, first,
               operand_text(printer, range->first, OP_SUBTRACT), step, step);
  const char *clauses =
      axis == kernel->axes.count - 1 ? vector_clauses(printer, kernel, box) : NULL;
  if (clauses)
    print_line(printer, "#pragma omp simd%s", clauses);
  const char *counter = declare_name(printer, range->counter);
  print_line(printer, "for (%s = %s; %s %s %s; %s += %s) {",
             declaration_text(printer, range->counter->type, counter), first, counter,
             range->descending ? ">=" : "<=", last, counter, step);
}

void print_box_function(Printer *printer, const Kernel *kernel) {
  RegionFile *file = printer_context(printer);
  Arena *arena = printer_arena(printer);
  print_blank(printer);
  print_kernel_dependencies(printer, kernel, kernel->body);
  print_argument_block(printer, kernel);

  file->kernel = kernel;
  open_names(printer);
  const char *arguments = fresh_name(printer, "arguments"), *box = fresh_name(printer, "box"),
             *partials = fresh_name(printer, "partials");
  const char *given = fresh_name(printer, "given");
  print_comment(printer, "%s:%d", kernel->at.file, kernel->at.line);
  print_line(
      printer,
      "static void acc2mncl_%s_box(const void *%s, const acc2mncl_box *%s, void *const *%s) {",
      kernel->name, arguments, box, partials);
  print_line(printer, "const struct %s_arguments *%s = %s;", kernel->name, given, arguments);
  for (int index = 0; index < kernel->parameters.count; index++) {
    const Symbol *parameter = kernel->parameters.items[index];
    print_line(printer, "%s = %s->%s;",
               declaration_text(printer, decayed(arena, parameter->type),
                                declare_name(printer, parameter)),
               given, argument_member_name(arena, kernel, index));
  }
  Strings stores = {0};
  for (int index = 0; index < kernel->results.count; index++) {
    const Symbol *symbol = kernel->results.items[index].symbol;
    const char *partial = format(arena, "%s[%d]", partials, index),
               *name = declare_name(printer, symbol);
    if (symbol->type->kind != TYPE_ARRAY) {
      partial = format(arena, "*(%s)%s",
                       declaration_text(printer, pointer_type(arena, symbol->type), ""), partial);
      APPEND(arena, stores, format(arena, "%s = %s;", partial, name));
    }
    print_line(printer, "%s = %s;", declaration_text(printer, decayed(arena, symbol->type), name),
               partial);
  }
  for (int axis = 0; axis < kernel->axes.count; axis++)
    print_axis(printer, kernel, axis, box);
  print_contents(printer, kernel->body);
  for (int axis = 0; axis < kernel->axes.count; axis++)
    print_line(printer, "}");
  EACH (store, stores)
    print_line(printer, "%s", *store);
  print_line(printer, "}");
  close_names(printer);
  file->kernel = NULL;
}

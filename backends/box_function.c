/* A kernel as a host function that runs any box of its iterations on global memory. */
#include "backends/box_function.h"

#include "backends/cpu/fast_box.h"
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
  if (kernel->needs || kernel->axes.items[kernel->axes.count - 1].is_pinned ||
      contains_stmt(kernel->body, STMT_LOOP) || contains_stmt(kernel->body, STMT_LABEL))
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

bool mentions_axis(Arena *arena, const Kernel *kernel, const Expr *expr) {
  Symbols used = {0};
  collect_expr_symbols(arena, expr, &used);
  EACH (axis, kernel->axes)
    if (contains_symbol(used, axis->range.counter))
      return true;
  return false;
}

bool has_unit_step(const Range *range) {
  return equals_constant(range->step, range->descending ? -1 : 1);
}

const char *print_axis_end(const BoxFunction *function, int axis, bool is_low, const Type *type) {
  Printer *printer = function->printer;
  const Range *range = &function->kernel->axes.items[axis].range;
  const char *name = fresh_name(printer, "%s_%s", range->counter->name, is_low ? "low" : "high");
  const Expr *own = is_low != range->descending ? range->first : range->last;
  print_line(printer, "%s = %s->%s[%d];", declaration_text(printer, type, name), function->box,
             is_low ? "least" : "greatest", axis);
  if (mentions_axis(printer_arena(printer), function->kernel, own)) {
    const char *end = operand_text(printer, own, OP_LESS);
    print_line(printer, "%s = %s %s %s ? %s : %s;", name, name, is_low ? ">" : "<", end, name, end);
  }
  return name;
}

void open_axis(const BoxFunction *function, int axis, const char *vector_clauses) {
  Printer *printer = function->printer;
  const Range *range = &function->kernel->axes.items[axis].range;
  const char *first = print_axis_end(function, axis, !range->descending, range->counter->type);
  const char *last = print_axis_end(function, axis, range->descending, range->counter->type);
  const char *step = operand_text(printer, range->step, OP_REMAINDER);
  if (!has_unit_step(range))
    print_line(printer, "%s += (%s - (%s - %s) %% %s) %% %s;", first, step, first,
               operand_text(printer, range->first, OP_SUBTRACT), step, step);
  if (vector_clauses)
    print_line(printer, "#pragma omp simd%s", vector_clauses);
  const char *counter = declare_name(printer, range->counter);
  print_line(printer, "for (%s = %s; %s %s %s; %s += %s) {",
             declaration_text(printer, range->counter->type, counter), first, counter,
             range->descending ? ">=" : "<=", last, counter, step);
}

void open_axes(const BoxFunction *function, int count) {
  for (int axis = 0; axis < count; axis++)
    open_axis(function, axis, NULL);
}

void close_braces(Printer *printer, int count) {
  while (count-- > 0)
    print_line(printer, "}");
}

BoxFunction open_box_function(Printer *printer, const Kernel *kernel, const char *specifiers,
                              const char *name) {
  Arena *arena = printer_arena(printer);
  print_blank(printer);
  open_names(printer);
  BoxFunction function = {.printer = printer, .kernel = kernel};
  function.arguments = fresh_name(printer, "arguments");
  function.box = fresh_name(printer, "box");
  function.partials = fresh_name(printer, "partials");
  const char *given = fresh_name(printer, "given");
  print_comment(printer, "%s:%d", kernel->at.file, kernel->at.line);
  print_line(printer, "%sstatic void %s(const void *%s, const acc2mncl_box *%s, void *const *%s) {",
             specifiers, name, function.arguments, function.box, function.partials);
  print_line(printer, "const struct %s_arguments *%s = %s;", kernel->name, given,
             function.arguments);
  for (int index = 0; index < kernel->parameters.count; index++) {
    const Symbol *parameter = kernel->parameters.items[index];
    print_line(printer, "%s = %s->%s;",
               declaration_text(printer, decayed(arena, parameter->type),
                                declare_name(printer, parameter)),
               given, argument_member_name(arena, kernel, index));
  }
  return function;
}

void load_results(BoxFunction *function) {
  Printer *printer = function->printer;
  Arena *arena = printer_arena(printer);
  for (int index = 0; index < function->kernel->results.count; index++) {
    const Symbol *symbol = function->kernel->results.items[index].symbol;
    const char *partial = format(arena, "%s[%d]", function->partials, index),
               *name = declare_name(printer, symbol);
    if (symbol->type->kind != TYPE_ARRAY) {
      partial = format(arena, "*(%s)%s",
                       declaration_text(printer, pointer_type(arena, symbol->type), ""), partial);
      APPEND(arena, function->closing_lines, format(arena, "%s = %s;", partial, name));
    }
    print_line(printer, "%s = %s;", declaration_text(printer, decayed(arena, symbol->type), name),
               partial);
  }
}

void close_box_function(const BoxFunction *function) {
  EACH (line, function->closing_lines)
    print_line(function->printer, "%s", *line);
  print_line(function->printer, "}");
  close_names(function->printer);
}

const char *plain_function_name(Arena *arena, const Kernel *kernel) {
  return format(arena, "acc2mncl_%s_box", kernel->name);
}

/* A function that only stands by for rare launches is not worth the compiler's time. */
static void print_plain_function(Printer *printer, const Kernel *kernel, bool is_rare) {
  BoxFunction function = open_box_function(printer, kernel, is_rare ? "__attribute__((cold)) " : "",
                                           plain_function_name(printer_arena(printer), kernel));
  load_results(&function);
  if (kernel->axes.count) {
    open_axes(&function, kernel->axes.count - 1);
    open_axis(&function, kernel->axes.count - 1,
              is_rare ? NULL : vector_clauses(printer, kernel, function.box));
  }
  print_contents(printer, kernel->body);
  close_braces(printer, kernel->axes.count);
  close_box_function(&function);
}

void print_box_function(Printer *printer, const Kernel *kernel) {
  RegionFile *file = printer_context(printer);
  print_blank(printer);
  print_kernel_dependencies(printer, kernel, kernel->body);
  print_argument_block(printer, kernel);

  file->kernel = kernel;
  const FastPlan *plan = plan_fast_box(file->unit, kernel);
  if (plan->plain_use != PLAIN_NEVER)
    print_plain_function(printer, kernel, plan->plain_use == PLAIN_RARELY);
  print_fast_box(printer, plan);
  file->kernel = NULL;
}

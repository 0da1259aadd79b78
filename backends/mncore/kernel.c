/* One kernel of the MNCL file: its parameters, its halo exchanges, its loops and its reductions. */
#include "backends/mncore/mncl.h"

#include "ir/build.h"
#include "ir/walk.h"

/* Each parameter's declaration, and what an entry passes for it. */
typedef struct {
  Printer *printer;
  Strings parameters, arguments;
  int pointer_count;
} Signature;

static void add_parameter(Signature *signature, const char *declaration, const char *argument) {
  APPEND(printer_arena(signature->printer), signature->parameters, declaration);
  APPEND(printer_arena(signature->printer), signature->arguments, argument);
}

static void add_pointer(Signature *signature, const char *space, const Type *type,
                        const char *name) {
  Arena *arena = printer_arena(signature->printer);
  add_parameter(signature,
                format(arena, "%s %s", space, declaration_text(signature->printer, type, name)),
                format(arena, "argument[%d]", ++signature->pointer_count));
}

static void bind_lengths(Printer *printer, const Plan *plan) {
  EACH (length, plan->lengths) {
    const Type *type = length->variable->type;
    bind_name(printer, length->variable,
              type->kind == TYPE_INT
                  ? length->macro->name
                  : format(printer_arena(printer), "((%s)%s)", declaration_text(printer, type, ""),
                           length->macro->name));
  }
}

static void add_users_values(Signature *signature, const Plan *plan, const Stmt *body) {
  const Kernel *kernel = plan->kernel;
  Printer *printer = signature->printer;
  Arena *arena = printer_arena(printer);
  Symbols used = free_symbols(arena, body);
  for (int p = 0; p < kernel->parameters.count; p++) {
    const Symbol *symbol = kernel->parameters.items[p];
    /* A kernel cannot take a bool. */
    const Type *type = symbol->type->kind == TYPE_BOOL ? basic_type(TYPE_INT) : symbol->type;
    if (!is_length(plan, symbol) && contains_symbol(used, symbol))
      add_parameter(signature, declaration_text(printer, type, declare_name(printer, symbol)),
                    format(arena, "*(%s)tile->parameters[%d]",
                           declaration_text(printer, symbol->type, "*"), p));
  }
}

static const Type *reduced_type(const Result *result) {
  return result->op == OP_PICK ? basic_type(TYPE_UNSIGNED_CHAR)
                               : innermost_type(result->symbol->type);
}

static const char *reduced_count(Printer *printer, const Result *result) {
  Arena *arena = printer_arena(printer);
  const Type *type = result->symbol->type;
  Expr *count =
      new_integer(arena, type_size(innermost_type(type)) / type_size(reduced_type(result)));
  for (; type->kind == TYPE_ARRAY; type = type->array.element)
    count = new_binary(arena, OP_MULTIPLY, count, type->array.length);
  return operand_text(printer, count, OP_LESS);
}

static const char *extreme_text(Arena *arena, const Type *type, bool is_greatest) {
  unsigned long all = type->kind == TYPE_BOOL ? 1 : ~0UL >> (64 - 8 * type_size(type));
  if (!is_integer(type))
    return is_greatest ? "INFINITY" : "-INFINITY";
  if (is_unsigned(type) || type->kind == TYPE_BOOL)
    return is_greatest ? format(arena, "0x%lx", all) : "0";
  return format(arena, is_greatest ? "0x%lx" : "-0x%lx - 1", all >> 1);
}

static const char *identity_text(Arena *arena, const Result *result) {
  if (result->op == OP_MIN || result->op == OP_MAX)
    return extreme_text(arena, reduced_type(result), result->op == OP_MIN);
  return result->op == OP_BIT_AND                            ? "~0"
         : result->op == OP_MULTIPLY || result->op == OP_AND ? "1"
                                                             : "0";
}

static void print_partial(Printer *printer, const Result *result) {
  const Symbol *symbol = result->symbol;
  const char *name = symbol_name(printer, symbol);
  const char *declaration = declaration_text(printer, symbol->type, name);
  const char *identity = identity_text(printer_arena(printer), result);
  if (symbol->type->kind != TYPE_ARRAY && !is_record(symbol->type)) {
    print_line(printer, "%s = %s;", declaration, identity);
    return;
  }
  print_line(printer, "%s;", declaration);
  open_names(printer);
  const char *element = fresh_name(printer, "element");
  print_line(printer, "for (int %s = 0; %s < %s; %s++) {", element, element,
             reduced_count(printer, result), element);
  print_line(printer, "((%s)&%s)[%s] = %s;", declaration_text(printer, reduced_type(result), "*"),
             name, element, identity);
  print_line(printer, "}");
  close_names(printer);
}

static void print_reduction(Printer *printer, const Result *result, const char *total) {
  static const char *const names[] = {
      [OP_ADD] = "add",         [OP_MULTIPLY] = "mul",  [OP_MIN] = "min",         [OP_MAX] = "max",
      [OP_BIT_AND] = "bit_and", [OP_BIT_OR] = "bit_or", [OP_BIT_XOR] = "bit_xor", [OP_AND] = "and",
      [OP_OR] = "or",           [OP_PICK] = "bit_or"};
  print_line(printer, "reduce_%s(%s, &%s, %s);", names[result->op], total,
             symbol_name(printer, result->symbol), reduced_count(printer, result));
}

static const char *size_text(Arena *arena, Size size) {
  return size.macro ? size.macro->name : format(arena, "%ld", size.value);
}

/* Returns its name. */
static const char *print_table(Printer *printer, const char *array, const char *role,
                               Strings entries, const char *inner) {
  const char *name = fresh_name(printer, "%s_%s", array, role);
  print_line(printer, "int %s[%d]%s = {%s};", name, entries.count, inner,
             join(printer_arena(printer), entries, ", "));
  return name;
}

static void print_halo_options(Printer *printer, const Block *block, const Exchange *exchange,
                               const char *array) {
  Arena *arena = printer_arena(printer);
  Strings directions = {0}, periods = {0};
  bool lies_as_grid = true;
  int halo_dimensions = 0;
  EACH (local, block->dimensions) {
    int direction = local->lie == LIES_ALONG_GRID ? local->direction : -1;
    lies_as_grid &= direction == directions.count;
    halo_dimensions += direction >= 0 && (local->below.value || local->above.value);
    APPEND(arena, directions, format(arena, "%d", direction));
  }
  EACH (period, exchange->periods)
    APPEND(arena, periods, expr_text(printer, *period));
  if (!lies_as_grid)
    print_line(printer, "halo_directions(%d, %s);", directions.count,
               print_table(printer, array, "directions", directions, ""));
  if (periods.count)
    print_line(printer, "halo_periods(%d, %s);", periods.count,
               print_table(printer, array, "periods", periods, ""));
  if (halo_dimensions > 1 && !(block->operand->flags & OPERAND_DIAGONAL))
    print_line(printer, "halo_faces_only();");
}

static void print_exchange(Printer *printer, const Block *block, const Symbol *array,
                           const Exchange *exchange) {
  Arena *arena = printer_arena(printer);
  const char *name = symbol_name(printer, array);
  Strings sizes = {0}, widths = {0};
  const Type *type = array->type;
  EACH (local, block->dimensions) {
    APPEND(arena, sizes, expr_text(printer, type->array.length));
    APPEND(arena, widths,
           local->lie == LIES_ALONG_GRID ? format(arena, "{%s, %s}", size_text(arena, local->below),
                                                  size_text(arena, local->above))
                                         : "{0, 0}");
    type = type->array.element;
  }
  print_line(printer, "if (%s) {", symbol_name(printer, exchange->is_stale));
  const char *size = print_table(printer, name, "size", sizes, "");
  const char *shadow = print_table(printer, name, "shadow", widths, "[2]");
  print_halo_options(printer, block, exchange, name);
  print_line(printer, "halo_comm(%s, sizeof(%s), %d, %s, %s);", name,
             declaration_text(printer, type, ""), sizes.count, size, shadow);
  print_line(printer, "}");
  print_blank(printer);
}

/* Returns the statement that calls it. */
static const char *print_program(MnclFile *file, const Plan *plan, const Program *program,
                                 const char *name) {
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  const Kernel *kernel = plan->kernel;
  Signature signature = {.printer = printer};
  Strings totals = {0};
  open_names(printer);
  bind_lengths(printer, plan);
  EACH (block, program->blocks)
    add_pointer(&signature, "__persistent", (*block)->type, declare_name(printer, *block));
  EACH (result, kernel->results) {
    APPEND(arena, totals, fresh_name(printer, "_arg_%s", declare_name(printer, result->symbol)));
    add_pointer(&signature, "__global", pointer_type(arena, reduced_type(result)),
                totals.items[totals.count - 1]);
  }
  add_users_values(&signature, plan, new_block(arena, kernel->at, program->statements));
  EACH (value, program->values)
    add_parameter(
        &signature,
        declaration_text(printer, value->symbol->type, declare_name(printer, value->symbol)),
        format(arena, "tile->%s", value->member));
  print_line(printer, "__kernel void %s(%s) {", name,
             signature.parameters.count ? join(arena, signature.parameters, ", ") : "void");

  for (int o = 0; o < program->exchanges.count; o++)
    if (program->exchanges.items[o].is_stale)
      print_exchange(printer, &plan->blocks.items[o], program->blocks.items[o],
                     &program->exchanges.items[o]);
  EACH (result, kernel->results)
    print_partial(printer, result);
  file->vector_loop = program->vector_loop;
  EACH (stmt, program->statements)
    print_contents(printer, *stmt);
  for (int r = 0; r < totals.count; r++)
    print_reduction(printer, &kernel->results.items[r], totals.items[r]);
  print_line(printer, "}");
  close_names(printer);
  print_blank(printer);
  return format(arena, "%s(%s);", name, join(arena, signature.arguments, ", "));
}

PrintedKernel print_mncl_kernel(MnclFile *file, const Plan *plan) {
  Printer *printer = file->printer;
  Arena *arena = printer_arena(printer);
  const Kernel *kernel = plan->kernel;
  PrintedKernel printed = {.plan = plan};
  print_kernel_dependencies(printer, kernel, kernel->local_body);
  print_blank(printer);
  if (plan->over_blocks) {
    Program program = program_over_blocks(arena, plan);
    print_comment(printer, "%s:%d%s", kernel->at.file, kernel->at.line,
                  plan->is_reshaped ? ", on the blocks that other kernels leave" : "");
    if (plan->is_copy)
      print_comment(printer,
                    "In a time loop this runs once; after that the host swaps the two blocks.");
    printed.call = print_program(file, plan, &program, fresh_name(printer, "%s", kernel->name));
  }
  if (plan->in_order_reason) {
    Program program = program_in_order(arena, plan);
    print_comment(printer, "%s:%d, for one PE that holds all the data", kernel->at.file,
                  kernel->at.line);
    printed.in_order_call =
        print_program(file, plan, &program, fresh_name(printer, "%s_in_order", kernel->name));
  }
  return printed;
}

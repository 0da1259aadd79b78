/* A kernel as the runtime sees it: its fixed description, and the values of one launch. */
#include "backends/regions.h"

#include "backends/check/check.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "runtime/include/acc2mncl_kernel.h"

enum { GUESSED_TRIPS = 16, MOST_OPERATIONS = 1 << 20, CALL_OPERATIONS = 8 };

_Static_assert((int)MAX_AXES == ACC2MNCL_MAX_AXES && (int)MAX_RANK == ACC2MNCL_MAX_RANK,
               "the IR and the runtime agree on limits");

static const char *const need_names[] = {"NEEDS_POINTERS",
                                         "NEEDS_HOST_CALL",
                                         "NEEDS_EXTERNAL_ROUTINE",
                                         "NEEDS_DIVERGENCE",
                                         "NEEDS_ATOMICS",
                                         "NEEDS_ORDER",
                                         NULL};
static const char *const operand_flag_names[] = {"READ",     "WRITTEN", "OWNED",    "COVERED",
                                                 "DIAGONAL", "ATOMIC",  "SNAPSHOT", NULL};

static const char *const type_names[] = {
    [TYPE_BOOL] = "BOOL",
    [TYPE_SIGNED_CHAR] = "INT8",
    [TYPE_UNSIGNED_CHAR] = "UINT8",
    [TYPE_SHORT] = "INT16",
    [TYPE_UNSIGNED_SHORT] = "UINT16",
    [TYPE_INT] = "INT32",
    [TYPE_UNSIGNED] = "UINT32",
    [TYPE_LONG] = "INT64",
    [TYPE_UNSIGNED_LONG] = "UINT64",
    [TYPE_FLOAT] = "FLOAT",
    [TYPE_DOUBLE] = "DOUBLE",
    [TYPE_LONG_DOUBLE] = "LONG_DOUBLE",
    [TYPE_FLOAT_COMPLEX] = "FLOAT_COMPLEX",
    [TYPE_DOUBLE_COMPLEX] = "DOUBLE_COMPLEX",
    [TYPE_LONG_DOUBLE_COMPLEX] = "LONG_DOUBLE_COMPLEX",
};

static const char *const operator_names[] = {
    [OP_ADD] = "SUM",         [OP_MULTIPLY] = "PRODUCT", [OP_MIN] = "MIN",         [OP_MAX] = "MAX",
    [OP_BIT_AND] = "BIT_AND", [OP_BIT_OR] = "BIT_OR",    [OP_BIT_XOR] = "BIT_XOR", [OP_AND] = "AND",
    [OP_OR] = "OR",           [OP_PICK] = "PICK",
};

const char *runtime_type_name(const Type *type) {
  return is_arithmetic(type) ? type_names[type->kind] : "BYTES";
}

static const char *flags_text(Arena *arena, unsigned flags, const char *const *names) {
  Strings set = {0};
  for (int bit = 0; names[bit]; bit++)
    if (flags & 1U << bit)
      APPEND(arena, set, format(arena, "ACC2MNCL_%s", names[bit]));
  return set.count ? join(arena, set, " | ") : "0";
}

static bool count_expr_operations(Expr **slot, void *count) {
  ExprKind kind = (*slot)->kind;
  *(long *)count +=
      kind == EXPR_CALL ? CALL_OPERATIONS : kind == EXPR_BINARY || kind == EXPR_ASSIGN;
  return kind != EXPR_INDEX;
}

static long count_operations(Stmt *stmt);

static bool count_loop_operations(Stmt **slot, void *count) {
  Stmt *stmt = *slot;
  Stmt *body = stmt->kind == STMT_LOOP                           ? stmt->loop.body
               : stmt->kind == STMT_FOR || stmt->kind == STMT_DO ? stmt->repeat.body
                                                                 : NULL;
  if (body)
    *(long *)count += GUESSED_TRIPS * count_operations(body);
  return !body;
}

static long count_operations(Stmt *stmt) {
  long count = 0;
  walk_stmt(&stmt,
            &(Visitor){count_expr_operations, .stmt = count_loop_operations, .context = &count});
  return count < 1 ? 1 : count < MOST_OPERATIONS ? count : MOST_OPERATIONS;
}

static const char *description_name(Printer *printer, const Kernel *kernel) {
  return format(printer_arena(printer), "acc2mncl_%s", kernel->name);
}

void print_kernel_description(Printer *printer, const Kernel *kernel) {
  const Unit *unit = ((const RegionFile *)printer_context(printer))->unit;
  Arena *arena = unit->arena;
  bool has_device_code = backend_of(unit->machine)->emit && !kernel->fallback_reason;
  print_blank(printer);
  if (has_device_code)
    print_line(printer, "extern const char %s[];", device_kernel_name(unit, kernel));
  print_line(printer, "static const acc2mncl_kernel %s = {", description_name(printer, kernel));
  print_line(printer, "\"%s\", %s, %d,", kernel->name, quoted(arena, kernel->at.file),
             kernel->at.line);
  print_line(printer, ".axis_count = %d,", kernel->axes.count);
  if (kernel->parameters.count) {
    print_line(printer, ".parameter_count = %d,", kernel->parameters.count);
    print_line(printer, ".parameters = (const acc2mncl_parameter[]){");
    for (int index = 0; index < kernel->parameters.count; index++) {
      const Symbol *parameter = kernel->parameters.items[index];
      const Type *type = decayed(arena, parameter->type);
      print_line(printer, "{%s, __builtin_offsetof(struct %s_arguments, %s), %ld, ACC2MNCL_%s%s},",
                 quoted(arena, parameter->name), kernel->name,
                 argument_member_name(arena, kernel, index), type_size(type),
                 runtime_type_name(type), type->kind == TYPE_POINTER ? ", .is_pointer = 1" : "");
    }
    print_line(printer, "},");
  }
  print_line(printer, ".argument_bytes = sizeof(struct %s_arguments),", kernel->name);
  print_line(printer, ".needs = %s,", flags_text(arena, kernel->needs, need_names));
  print_line(printer, ".is_speculative = %d,", kernel->is_speculative);
  print_line(printer, ".operations = %ld,", count_operations(kernel->body));
  print_line(printer, ".run_box = %s_box,", description_name(printer, kernel));
  print_line(printer, ".schedule = &%s_schedule,", description_name(printer, kernel));
  if (unit->checks)
    print_line(printer, ".check = &%s,", kernel_check_name(arena, kernel));
  if (kernel->node_kernel)
    print_line(printer, ".node_kernel = &%s,", description_name(printer, kernel->node_kernel));
  if (has_device_code)
    print_line(printer, ".device = %s,", device_kernel_name(unit, kernel));
  print_line(printer, "};");
}

static void add_field(Printer *printer, Strings *fields, const char *name, const Expr *value) {
  if (value && !equals_constant(value, 0))
    APPEND(printer_arena(printer), *fields,
           format(printer_arena(printer), ".%s = %s", name, operand_text(printer, value, OP_NONE)));
}

static void print_dimension(Printer *printer, const Dimension *dimension) {
  Arena *arena = printer_arena(printer);
  Strings fields = {0};
  APPEND(arena, fields,
         dimension->kind == DIMENSION_FOLLOWS ? format(arena, ".axis = %d", dimension->axis)
         : dimension->kind == DIMENSION_WHOLE ? ".axis = ACC2MNCL_WHOLE"
                                              : ".axis = ACC2MNCL_IRREGULAR");
  add_field(printer, &fields, "stride", dimension->stride);
  add_field(printer, &fields, "extent", dimension->extent);
  add_field(printer, &fields, "lower", dimension->lower);
  add_field(printer, &fields, "upper", dimension->upper);
  add_field(printer, &fields, "shift", dimension->shift);
  add_field(printer, &fields, "below", dimension->below);
  add_field(printer, &fields, "above", dimension->above);
  add_field(printer, &fields, "period", dimension->period);
  print_line(printer, "{%s},", join(arena, fields, ", "));
}

static void print_operands(Printer *printer, const Kernel *kernel) {
  print_line(printer, ".operand_count = %d,", kernel->operands.count);
  print_line(printer, ".operands = (const acc2mncl_operand[]){");
  EACH (operand, kernel->operands) {
    int parameter = 0;
    while (kernel->parameters.items[parameter] != operand->pointer)
      parameter++;
    print_line(printer, "{%d /* %s */, %s, %ld, %d, (const acc2mncl_dimension[]){", parameter,
               operand->pointer->name,
               flags_text(printer_arena(printer), operand->flags, operand_flag_names),
               type_size(operand->element), operand->dimensions.count);
    EACH (dimension, operand->dimensions)
      print_dimension(printer, dimension);
    print_line(printer, "}},");
  }
  print_line(printer, "},");
}

static void print_results(Printer *printer, const Kernel *kernel) {
  Arena *arena = printer_arena(printer);
  print_line(printer, ".result_count = %d,", kernel->results.count);
  print_line(printer, ".results = (const acc2mncl_result[]){");
  EACH (result, kernel->results) {
    const Type *type = result->symbol->type, *element = innermost_type(type);
    const Expr *count =
        new_binary(arena, OP_DIVIDE, new_size_of(arena, type), new_size_of(arena, element));
    print_line(printer, "{%s%s, ACC2MNCL_%s, ACC2MNCL_%s, %ld, %s},", type == element ? "&" : "",
               symbol_name(printer, result->symbol), operator_names[result->op],
               runtime_type_name(element), type_size(element),
               type == element ? "1" : expr_text(printer, count));
  }
  print_line(printer, "},");
}

void print_launch(Printer *printer, const Kernel *kernel) {
  Arena *arena = printer_arena(printer);
  Strings arguments = {0}, least = {0}, greatest = {0};
  EACH (parameter, kernel->parameters)
    APPEND(arena, arguments, symbol_name(printer, *parameter));
  EACH (axis, kernel->axes) {
    APPEND(arena, least, operand_text(printer, axis->range.least, OP_NONE));
    APPEND(arena, greatest, operand_text(printer, axis->range.greatest, OP_NONE));
  }
  print_line(printer, "acc2mncl_launch(%s, &(acc2mncl_call){",
             ((const RegionFile *)printer_context(printer))->scope);
  print_line(printer, "&%s,", description_name(printer, kernel));
  print_line(printer, "&(struct %s_arguments){%s},", kernel->name, join(arena, arguments, ", "));
  if (kernel->axes.count)
    print_line(printer, ".box = {.least = {%s}, .greatest = {%s}},", join(arena, least, ", "),
               join(arena, greatest, ", "));
  if (kernel->assumption)
    print_line(printer, ".breaks_assumption = !%s,",
               operand_text(printer, kernel->assumption, OP_NOT));
  if (kernel->operands.count)
    print_operands(printer, kernel);
  if (kernel->results.count)
    print_results(printer, kernel);
  print_line(printer, "});");
}

/* The records, constants and functions that printed code refers to. */
#include "ir/printer_state.h"

#include "ir/kernel.h"
#include "ir/library.h"
#include "ir/type.h"
#include "ir/walk.h"

static bool first_time(Printer *printer, const void *entity) {
  EACH (defined, printer->defined)
    if (*defined == entity)
      return false;
  APPEND(printer->arena, printer->defined, entity);
  return true;
}

static long natural_alignment(const Type *type) {
  type = innermost_type(type);
  return is_record(type) ? type->record.alignment : type_size(type) / (is_complex(type) ? 2 : 1);
}

static bool has_natural_layout(const Type *record) {
  long end = 0, alignment = 1;
  EACH (field, record->record.fields) {
    long own = natural_alignment(field->type), size = type_size(field->type);
    if (field->bit_width ||
        field->offset != (record->kind == TYPE_UNION ? 0 : (end + own - 1) / own * own))
      return false;
    end = field->offset + size > end ? field->offset + size : end;
    alignment = own > alignment ? own : alignment;
  }
  return record->record.alignment == alignment &&
         record->record.size == (end + alignment - 1) / alignment * alignment;
}

static void print_padding(Printer *printer, long from_bit, long to_bit) {
  long to_byte_boundary = -from_bit & 7;
  if (to_byte_boundary > to_bit - from_bit)
    to_byte_boundary = to_bit - from_bit;
  long rest = to_bit - from_bit - to_byte_boundary;
  if (to_byte_boundary > 0)
    print_line(printer, "unsigned : %ld;", to_byte_boundary);
  if (rest >= 8)
    print_line(printer, "char padding_at_%ld[%ld];", (from_bit + 7) / 8, rest / 8);
  if (rest % 8 > 0)
    print_line(printer, "unsigned : %ld;", rest % 8);
}

static void print_record(Printer *printer, const Type *record) {
  bool is_spelt_out = printer->dialect.packs_records || !has_natural_layout(record);
  long bit = 0;
  print_line(printer, "%s {", declaration_text(printer, record, ""));
  EACH (field, record->record.fields) {
    const char *name = name_given_to(printer, field);
    const char *text = declaration_text(printer, field->type, name ? name : field->name);
    long start = 8 * field->offset + field->bit_offset;
    if (is_spelt_out)
      print_padding(printer, bit, start);
    if (field->bit_width)
      print_line(printer, "%s : %d;", text, field->bit_width);
    else
      print_line(printer, "%s;", text);
    if (record->kind == TYPE_STRUCT)
      bit = start + (field->bit_width ? field->bit_width : 8 * type_size(field->type));
  }
  if (is_spelt_out &&
      bit >= 8 * record->record.fields.items[record->record.fields.count - 1].offset)
    print_padding(printer, bit, 8 * record->record.size);
  if (is_spelt_out)
    print_line(printer, "} __attribute__((packed, aligned(%ld)));", record->record.alignment);
  else
    print_line(printer, "};");
  print_blank(printer);
}

static const Type *below_pointers(const Type *type) {
  while (is_indexable(type))
    type = indexed_type(type);
  return type;
}

static void name_record(Printer *printer, const Type *record) {
  if (!is_record(record) || name_given_to(printer, record))
    return;
  take_name(printer, record, record->record.name);
  EACH (field, record->record.fields)
    if (!is_plain_name(printer, field->name))
      take_name(printer, field, field->name);
}

void print_type_definitions(Printer *printer, const Type *type) {
  const Type *record = below_pointers(type);
  if (!is_record(record) || !first_time(printer, record))
    return;
  name_record(printer, record);
  EACH (field, record->record.fields) {
    name_record(printer, below_pointers(field->type));
    if (is_record(innermost_type(field->type)))
      print_type_definitions(printer, field->type);
  }
  if (record->record.fields.count)
    print_record(printer, record);
  else
    print_line(printer, "%s;", declaration_text(printer, record, ""));
}

static const char *signature_text(Printer *printer, const Function *function) {
  Arena *arena = printer->arena;
  Strings parameters = {0};
  EACH (parameter, function->parameters) {
    const char *name = declare_name(printer, *parameter);
    const Type *type = (*parameter)->type;
    /* Without the definition, a row's length may be unknown. */
    bool is_opaque = !function->body && type->kind == TYPE_POINTER && type_size(type->pointee) < 0;
    APPEND(arena, parameters,
           is_opaque ? "void *" : declaration_text(printer, type, function->body ? name : ""));
  }
  if (function->is_variadic && parameters.count)
    APPEND(arena, parameters, "...");
  const char *list = parameters.count        ? join(arena, parameters, ", ")
                     : function->is_variadic ? ""
                                             : "void";
  return declaration_text(printer, function->result,
                          format(arena, "%s(%s)", function_name(printer, function), list));
}

void print_prototype(Printer *printer, const Function *function, const char *specifiers,
                     const char *suffix) {
  open_names(printer);
  print_line(printer, "%s%s%s;", specifiers, signature_text(printer, function), suffix);
  close_names(printer);
}

void print_function(Printer *printer, const Function *function, const char *specifiers) {
  print_blank(printer);
  open_names(printer);
  print_line(printer, "%s%s {", specifiers, signature_text(printer, function));
  print_contents(printer, function->body);
  print_line(printer, "}");
  close_names(printer);
  print_blank(printer);
}

static bool find_routine_call(Expr **slot, void *found) {
  *(bool *)found |= (*slot)->kind == EXPR_CALL && (*slot)->call.function->body;
  return true;
}

void print_function_definitions(Printer *printer, const Function *function) {
  if (!first_time(printer, function))
    return;
  print_type_definitions(printer, function->result);
  EACH (parameter, function->parameters)
    print_type_definitions(printer, (*parameter)->type);
  if (printer->dialect.function && printer->dialect.function(printer, function))
    return;
  if (!function->body) {
    if (!name_given_to(printer, function))
      bind_function_name(printer, function, function->name);
    if (!is_math_function(function))
      print_prototype(printer, function, "", "");
    return;
  }
  if (!name_given_to(printer, function))
    take_name(printer, function, function->name);
  bool may_recurse = false;
  walk_stmt((Stmt **)&function->body, &(Visitor){find_routine_call, .context = &may_recurse});
  if (may_recurse)
    print_prototype(printer, function, "static ", "");
  print_dependencies(printer, function->body);
  print_function(printer, function, "static ");
}

static void print_constant(Printer *printer, const Symbol *symbol) {
  if (!first_time(printer, symbol))
    return;
  print_dependencies(printer, &(Stmt){STMT_EXPR, .expr = symbol->constant});
  const char *storage = printer->dialect.constant_storage;
  print_line(printer, "%s %s = %s;", storage ? storage : "static const",
             declaration_text(printer, symbol->type, declare_name(printer, symbol)),
             initialiser_text(printer, symbol->constant));
}

static void define_for_expr(Expr **slot, void *printer) {
  const Expr *expr = *slot;
  print_type_definitions(printer, expr->type);
  if (expr->kind == EXPR_CALL)
    print_function_definitions(printer, expr->call.function);
  else if (expr->kind == EXPR_VARIABLE && expr->variable->constant &&
           expr->variable->storage != STORAGE_LOCAL)
    print_constant(printer, expr->variable);
}

static bool define_for_stmt(Stmt **slot, void *printer) {
  if ((*slot)->kind == STMT_DECLARE)
    print_type_definitions(printer, (*slot)->declare.symbol->type);
  return true;
}

void print_dependencies(Printer *printer, const Stmt *stmt) {
  walk_stmt((Stmt **)&stmt,
            &(Visitor){.after_expr = define_for_expr, .stmt = define_for_stmt, .context = printer});
}

void print_kernel_dependencies(Printer *printer, const Kernel *kernel, const Stmt *body) {
  EACH (parameter, kernel->parameters)
    print_type_definitions(printer, (*parameter)->type);
  EACH (result, kernel->results)
    print_type_definitions(printer, result->symbol->type);
  EACH (axis, kernel->axes)
    print_dependencies(printer, &(Stmt){STMT_LOOP, .loop = {.range = axis->range}});
  print_dependencies(printer, body);
}

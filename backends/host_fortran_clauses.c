/* Describes a directive's variables to the runtime. Arrays of numbers go by their descriptors, so
   gfortran has the last word on sizes and strides. Lists are in Fortran's order of dimensions. */
#include "backends/host.h"
#include "backends/host_fortran.h"
#include "ir/fortran_text.h"
#include "ir/process.h"
#include "ir/type.h"

static int rank_of(const Type *type) {
  return is_indexable(type) ? 1 + rank_of(indexed_type(type)) : 0;
}

static const Type *element_of(const Type *type) {
  return is_indexable(type) ? element_of(indexed_type(type)) : type;
}

static bool is_assumed_size(const Symbol *symbol) {
  return symbol && symbol->type->kind == TYPE_POINTER && !symbol->declared_length;
}

static const char *word_list(Arena *arena, Strings words) {
  return format(arena, "[integer(8) :: %s]", join(arena, words, ", "));
}

static const char *shape_text(Arena *arena, const char *text, const Symbol *symbol) {
  if (!is_assumed_size(symbol))
    return format(arena, "acc2mncl_shape(%s, 8)", text);
  Strings extents = {0};
  while (extents.count + 1 < rank_of(symbol->type))
    APPEND(arena, extents, format(arena, "acc2mncl_size(%s, %d, 8)", text, extents.count + 1));
  APPEND(arena, extents, "-1");
  return word_list(arena, extents);
}

/* A derived type that has procedures bound to it cannot be passed as `type(*)`. */
const char *fortran_view(Arena *arena, const char *text, const Type *type, const Symbol *symbol) {
  if (is_arithmetic(element_of(type)))
    return format(arena, "acc2mncl_numbers(%s)", text);
  const char *check =
      symbol && is_indexable(type) && !is_assumed_size(symbol)
          ? format(arena, "acc2mncl_merge(1_8, 0_8, acc2mncl_is_contiguous(%s))", text)
          : "1_8";
  return format(arena, "acc2mncl_records(acc2mncl_loc(%s), acc2mncl_storage_size(%s, 8), %s, %s)",
                text, text, shape_text(arena, text, symbol), check);
}

static const char *item_view(Arena *arena, const Item *item) {
  return fortran_view(arena, item->designator.text, item->type, item_symbol(item));
}

static const char *bounds_arguments(Arena *arena, const Item *item) {
  Strings bounds = {0};
  for (int index = item->sections.count; index--;) {
    const Section *section = &item->sections.items[index];
    APPEND_WORDS(arena, &bounds, section->lower.text ? section->lower.text : "ACC2MNCL_ALL",
                 section->length.text ? section->length.text : "ACC2MNCL_ALL");
  }
  return bounds.count ? format(arena, ", acc2mncl_lbound(%s, kind=8), %s", item->designator.text,
                               word_list(arena, bounds))
                      : "";
}

static const char *last_selector(const char *text) {
  const char *found = NULL;
  for (int depth = 0; *text; text++) {
    depth += (*text == '(') - (*text == ')');
    found = *text == '%' && !depth ? text : found;
  }
  return found;
}

/* Where the record keeps the address of a pointer or allocatable component. */
static const char *holder_argument(Arena *arena, const Item *item) {
  const Expr *member = item->designator.expr;
  const char *text = item->designator.text, *selector = last_selector(text);
  if (selector && member->kind == EXPR_VARIABLE)
    return ", holder=ACC2MNCL_ELSEWHERE";
  if (!selector || member->kind != EXPR_MEMBER || member->type->kind != TYPE_POINTER)
    return "";
  const Field *field = &member->member.base->type->record.fields.items[member->member.field];
  return format(arena, ", holder=acc2mncl_loc(%.*s) + %ld", (int)(selector - text), text,
                field->offset);
}

static const char *or_zero(Argument argument) {
  return argument.text && *argument.text != '*' ? argument.text : "0";
}

static void note_layout(FortranFile *file, const Clause *clause, const Item *item) {
  Arena *arena = file->arena;
  Strings numbers = {0};
  for (int index = item->parts.count; index--;)
    APPEND(arena, numbers, or_zero(item->parts.items[index]));
  for (int index = item->widths.count; index--;)
    APPEND_WORDS(arena, &numbers, or_zero(item->widths.items[index].below),
                 or_zero(item->widths.items[index].above));
  if (clause->kind == CLAUSE_DIVISION)
    fortran_statement(file, "call acc2mncl_divide(%s, %s, %s, %s)",
                      fortran_string(arena, item->designator.text), item_view(arena, item),
                      fortran_string(arena, clause->layer), word_list(arena, numbers));
  else
    fortran_statement(file, "call acc2mncl_shadow(%s, %s)", item_view(arena, item),
                      word_list(arena, numbers));
}

void note_fortran_clauses(FortranFile *file, const Directive *directive) {
  Arena *arena = file->arena;
  EACH (clause, directive->clauses)
    EACH (each, clause->items) {
      Item item = *each;
      const Symbol *symbol = item_symbol(each);
      if (symbol && symbol->host_text)
        item.designator.text = symbol->host_text;
      if (action_of(clause->kind))
        fortran_statement(file, "call acc2mncl_data(%s, %s, %s%s%s)",
                          action_text(arena, directive, clause, false, " + "),
                          fortran_string(arena, item.designator.text), item_view(arena, &item),
                          bounds_arguments(arena, &item), holder_argument(arena, &item));
      else if (clause->kind == CLAUSE_DIVISION || clause->kind == CLAUSE_SHADOW)
        note_layout(file, clause, &item);
    }
}

static const char *pointer_name(Arena *arena, const Item *item) {
  return format(arena, "acc2mncl_on_%.50s", item_symbol(item)->name);
}

static void declare_pointer(FortranFile *file, const Item *item, const char *name) {
  Arena *arena = file->arena;
  Strings colons = {0};
  while (colons.count < rank_of(item->type))
    APPEND(arena, colons, ":");
  fortran_statement(
      file, "%s, pointer%s :: %s", fortran_type(arena, element_of(item->type)),
      colons.count ? format(arena, ", contiguous, dimension(%s)", join(arena, colons, ", ")) : "",
      name);
}

void declare_device_pointers(FortranFile *file, const Directive *directive) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      declare_pointer(file, item, pointer_name(file->arena, item));
}

void rename_device_pointers(FortranFile *file, const Directive *directive) {
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      declare_pointer(file, item, item_symbol(item)->name);
  EACH (clause, directive->clauses)
    EACH (item, clause->items)
      fortran_statement(file, "%s => %s", item_symbol(item)->name, pointer_name(file->arena, item));
}

void point_to_device(FortranFile *file, const Directive *directive) {
  Arena *arena = file->arena;

  EACH (clause, directive->clauses)
    EACH (item, clause->items) {
      const Symbol *symbol = item_symbol(item);
      const char *name = symbol->name, *pointer = pointer_name(arena, item);
      Strings origins = {0};
      while (origins.count < rank_of(item->type))
        APPEND(arena, origins, format(arena, "acc2mncl_lbound(%s, %d):", name, origins.count + 1));
      fortran_statement(file, "call acc2mncl_c_f_pointer(acc2mncl_use_device(%s, %s, %d_8), %s%s)",
                        fortran_string(arena, name), item_view(arena, item),
                        find_clause(directive, CLAUSE_IF_PRESENT) != NULL, pointer,
                        origins.count
                            ? format(arena, ", acc2mncl_abs(%s)", shape_text(arena, name, symbol))
                            : "");
      if (origins.count)
        fortran_statement(file, "%s(%s) => %s", pointer, join(arena, origins, ", "), pointer);
    }
}

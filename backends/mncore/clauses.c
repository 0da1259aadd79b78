#include "backends/mncore/clauses.h"

#include "backends/mncore/plan.h"
#include "ir/build.h"

#include <stdlib.h>

/* A loop that starts this near the beginning of an array probably stops as near its end. */
enum { WIDEST_RIM = 4 };

const ArrayClauses *clauses_of(const Clauses *clauses, const Symbol *symbol) {
  static const ArrayClauses none;
  const ArrayClauses *array;
  HASH_FIND_PTR(clauses->arrays, &symbol, array);
  return array ? array : &none;
}

static void note_section(const Unit *unit, ArrayClauses *array, const Item *item) {
  long length;
  if (!item->sections.count)
    return;
  if (!known_value(unit, item->sections.items[0].length.expr, &length))
    array->has_unknown_section = true;
  else if (length > array->section_length)
    array->section_length = length;
  if (array->has_unknown_section)
    array->section_length = 0;
}

static void note_item(const Unit *unit, Clauses *clauses, const Directive *directive,
                      const Clause *clause, const Item *item) {
  const Symbol *symbol = item_symbol(item);
  ArrayClauses *array;
  HASH_FIND_PTR(clauses->arrays, &symbol, array);
  if (!array) {
    array = NEW(unit->arena, ArrayClauses, .symbol = symbol);
    HASH_ADD_PTR(clauses->arrays, symbol, array);
  }
  if (clause->kind == CLAUSE_SHADOW) {
    array->shadow = item;
  } else if (clause->kind == CLAUSE_DIVISION) {
    clauses->has_divisions = true;
    APPEND(unit->arena, array->divisions, directive);
  } else if (clause->kind <= CLAUSE_PRESENT) {
    note_section(unit, array, item);
  }
}

Clauses gather_clauses(const Unit *unit) {
  Clauses clauses = {0};
  EACH (piece, unit->pieces) {
    if (piece->kind == PIECE_TEXT || piece->kind == PIECE_END)
      continue;
    const Directive *directive =
        piece->kind == PIECE_REGION ? piece->region->directive : piece->directive;
    EACH (clause, directive->clauses)
      EACH (item, clause->items)
        note_item(unit, &clauses, directive, clause, item);
  }
  return clauses;
}

void free_clauses(Clauses *clauses) {
  HASH_CLEAR(hh, clauses->arrays);
}

/* 0 if unknown. */
static long array_bytes(const Unit *unit, const Clauses *clauses, const Symbol *pointer) {
  const Expr *declared =
      pointer->type->kind == TYPE_ARRAY ? pointer->type->array.length : pointer->declared_length;
  long length, row;
  if (!known_value(unit, declared, &length))
    length = clauses_of(clauses, pointer)->section_length;
  return known_value(unit, new_size_of(unit->arena, indexed_type(pointer->type)), &row)
             ? length * row
             : 0;
}

long array_extent(const Unit *unit, const Clauses *clauses, const Operand *operand, int d) {
  const Dimension *dimension = &operand->dimensions.items[d];
  long extent, stride, outer = 0, lower, upper;
  if (known_value(unit, dimension->period ? dimension->period : dimension->extent, &extent))
    return extent;
  if (!d)
    outer = array_bytes(unit, clauses, operand->pointer);
  if ((d ? known_value(unit, dimension[-1].stride, &outer) : outer != 0) &&
      known_value(unit, dimension->stride, &stride) && stride && labs(outer) >= labs(stride))
    return d ? labs(outer / stride) : ceiling_divide(outer, labs(stride));
  /* There may be no compiler at run time, so a guess is better than a macro. */
  if (unit->fixed_sizes.count && known_value(unit, dimension->lower, &lower) &&
      known_value(unit, dimension->upper, &upper))
    return upper + 1 + (lower > 0 && lower <= WIDEST_RIM ? lower : 0);
  return 0;
}

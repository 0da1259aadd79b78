#include "backends/mncore/clauses.h"

#include "backends/mncore/plan.h"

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

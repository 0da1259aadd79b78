/* Division, shadow and reflect only ever change speed. This pass checks what they say against the
   machine and against the halos that the kernels read. */
#include "ir/walk.h"
#include "passes/placement.h"

#include <string.h>
#include <uthash.h>

/* What the unit says about one array's halo, and does with it. */
typedef struct {
  const Symbol *symbol;
  const Item *shadow;
  bool is_read, is_reflected, has_warning;
  UT_hash_handle hh;
} Halo;

typedef struct {
  Unit *unit;
  Halo *halos;
  LIST(const Item *) reflected;
} Survey;

static Halo *halo_of(Survey *survey, const Symbol *symbol) {
  Halo *halo;
  HASH_FIND_PTR(survey->halos, &symbol, halo);
  if (!halo) {
    halo = NEW(survey->unit->arena, Halo, .symbol = symbol);
    HASH_ADD_PTR(survey->halos, symbol, halo);
  }
  return halo;
}

static void check_parts(Unit *unit, const Clause *clause, const Item *item, int fan_out) {
  double product = 1;
  EACH (part, item->parts) {
    long count;
    if (!is_constant(part->expr, &count))
      continue;
    if (count < 1) {
      report_error(unit->diagnostics, item->at,
                   "'%s' must be divided into at least 1 part, not %ld", item->designator.text,
                   count);
      return;
    }
    product *= (double)count;
  }
  if (fan_out && product > fan_out)
    report_error(unit->diagnostics, item->at,
                 "the %s clause divides '%s' into %.0f parts, but that layer's fan-out is %d",
                 clause->layer, item->designator.text, product, fan_out);
}

static void check_division(Unit *unit, const Clause *clause) {
  int layer = layer_of_clause(unit->machine, clause->layer);
  if (unit->spans_nodes && !strcmp(clause->layer, "node"))
    add_remark(unit, clause->at, "divided over nodes as written");
  else if (layer < 0)
    add_remark(unit, clause->at, "the %s clause is ignored: %s has no such layer", clause->layer,
               unit->machine->name);
  EACH (item, clause->items)
    check_parts(unit, clause, item, layer < 0 ? 0 : unit->machine->layers[layer].fan_out);
}

static bool was_divided_before(const Directive *directive, const Clause *clause, const Item *item) {
  for (const Clause *earlier = directive->clauses.items; earlier <= clause; earlier++)
    EACH (other, earlier->items)
      if (earlier->kind == CLAUSE_DIVISION && (earlier < clause || other < item) &&
          !strcmp(earlier->layer, clause->layer) &&
          !strcmp(other->designator.text, item->designator.text))
        return true;
  return false;
}

static void survey_directive(Survey *survey, const Directive *directive) {
  EACH (clause, directive->clauses) {
    if (clause->kind == CLAUSE_DIVISION)
      check_division(survey->unit, clause);
    EACH (item, clause->items) {
      if (clause->kind == CLAUSE_DIVISION && was_divided_before(directive, clause, item))
        report_error(survey->unit->diagnostics, item->at, "'%s' is divided twice at the %s layer",
                     item->designator.text, clause->layer);
      if (clause->kind == CLAUSE_SHADOW)
        halo_of(survey, item_symbol(item))->shadow = item;
      if (directive->kind == DIRECTIVE_REFLECT && clause->kind == CLAUSE_SUBJECT) {
        halo_of(survey, item_symbol(item))->is_reflected = true;
        APPEND(survey->unit->arena, survey->reflected, item);
      }
    }
  }
}

static bool survey_stmt(Stmt **slot, void *survey) {
  if ((*slot)->kind == STMT_DIRECTIVE)
    survey_directive(survey, (*slot)->directed.directive);
  return true;
}

static bool reads_halo(const Operand *operand) {
  EACH (dimension, operand->dimensions)
    if (dimension->kind == DIMENSION_FOLLOWS &&
        !(equals_constant(dimension->below, 0) && equals_constant(dimension->above, 0)))
      return true;
  return false;
}

static bool is_narrower(const Argument *declared, const Expr *needed, long *width) {
  long given;
  return is_constant(declared->expr, &given) && is_constant(needed, width) && given < *width;
}

static void check_shadow(Unit *unit, Halo *halo, const Kernel *kernel, const Operand *operand) {
  const Item *shadow = halo->shadow;
  if (!shadow || halo->has_warning || shadow->widths.count != operand->dimensions.count)
    return;
  for (int d = 0; d < shadow->widths.count && !halo->has_warning; d++) {
    const Dimension *dimension = &operand->dimensions.items[d];
    long width;
    halo->has_warning = dimension->kind == DIMENSION_FOLLOWS &&
                        (is_narrower(&shadow->widths.items[d].below, dimension->below, &width) ||
                         is_narrower(&shadow->widths.items[d].above, dimension->above, &width));
    if (halo->has_warning)
      report_warning(unit->diagnostics, shadow->at,
                     "the shadow of '%s' is too narrow for the loop at line %d; dimension %d is "
                     "widened to %ld",
                     shadow->designator.text, kernel->at.line,
                     unit->language == LANGUAGE_C ? d + 1 : shadow->widths.count - d, width);
  }
}

static void survey_kernel(Survey *survey, const Kernel *kernel) {
  EACH (operand, kernel->operands) {
    Halo *halo = halo_of(survey, operand->pointer);
    if (!reads_halo(operand))
      continue;
    halo->is_read = true;
    check_shadow(survey->unit, halo, kernel, operand);
    if (survey->unit->machine->local_bytes && !halo->is_reflected)
      add_remark(
          survey->unit, kernel->at,
          "%s: a halo exchange (reflect) of '%s' is inserted; it runs only if the halo is stale",
          kernel->name, operand->pointer->name);
  }
}

static void remark_on_reflect(Survey *survey, const Item *item) {
  const char *outcome =
      !survey->unit->machine->local_bytes ? "is dropped: the machine keeps no halos"
      : halo_of(survey, item_symbol(item))->is_read
          ? "is put off until a loop reads the halo, and dropped if none does or it is fresh"
          : "is dropped: no loop here reads the halo";
  add_remark(survey->unit, item->at, "reflect(%s) %s", item->designator.text, outcome);
}

void divide_data(Unit *unit) {
  Survey survey = {.unit = unit};
  EACH (piece, unit->pieces)
    if (piece->kind == PIECE_DIRECTIVE || piece->kind == PIECE_BEGIN) {
      survey_directive(&survey, piece->directive);
    } else if (piece->kind == PIECE_REGION) {
      survey_directive(&survey, piece->region->directive);
      walk_stmt(&piece->region->body, &(Visitor){.stmt = survey_stmt, .context = &survey});
    }
  Kernels kernels = unit_kernels(unit);
  EACH (kernel, kernels)
    survey_kernel(&survey, *kernel);
  EACH (item, survey.reflected)
    remark_on_reflect(&survey, *item);
  HASH_CLEAR(hh, survey.halos);
}

/* The calls that stand in for directives: they collect a directive's clauses as spans, and then
   have them carried out together. */
#include "runtime/core/scope.h"

#include "runtime/core/statistics.h"

#include <stdlib.h>
#include <string.h>

static void free_span(void *span) {
  free(((Span *)span)->sections);
}

acc2mncl_scope *acc2mncl_begin(const acc2mncl_unit *unit, const char *file, int line, int lifetime,
                               int condition) {
  static const UT_icd span_type = {.sz = sizeof(Span), .dtor = free_span};
  static const UT_icd hint_type = {.sz = sizeof(LayoutHint)};
  acc2mncl_scope *scope = allocate(sizeof *scope);
  scope->unit = unit;
  scope->site = (Site){file, line};
  scope->lifetime = lifetime;
  scope->is_on_host = !condition || (lifetime != ACC2MNCL_PROGRAM && uses_host_device());
  utarray_init(&scope->spans, &span_type);
  utarray_init(&scope->hints, &hint_type);
  utarray_init(&scope->temporaries, &ut_ptr_icd);
  if (unit) {
    lock_runtime();
    open_device(unit, scope->site);
    unlock_runtime();
  }
  return scope;
}

static void shape_span(const acc2mncl_scope *scope, Span *span, long element_bytes, int rank,
                       const acc2mncl_section *sections) {
  span->host = (Interval){span->base, span->base + element_bytes};
  for (int d = 0; d < rank; d++) {
    long reach;
    if (__builtin_mul_overflow(sections[d].length - 1, sections[d].stride, &reach))
      fail_at(scope->site.file, scope->site.line, "the section of '%s' is too large: %ld elements",
              span->name, sections[d].length);
    uintptr_t start = (uintptr_t)sections[d].lower * sections[d].stride;
    span->host.first += start + (reach < 0 ? reach : 0);
    span->host.end += start + (reach > 0 ? reach : 0);
  }
  span->run_bytes = element_bytes;
  while (rank > 0 &&
         (sections[rank - 1].length == 1 || labs(sections[rank - 1].stride) == span->run_bytes))
    span->run_bytes *= sections[--rank].length;
  span->rank = rank;
  if (rank > 0) {
    span->sections = allocate(rank * sizeof *sections);
    memcpy(span->sections, sections, rank * sizeof *sections);
  }
}

static void add_spans(acc2mncl_scope *scope, Span span, long element_bytes, int rank,
                      const acc2mncl_section *sections);

/* Follows each pointer of the table at `address`. */
static void add_rows(acc2mncl_scope *scope, Span row, uintptr_t address, long element_bytes,
                     int rank, const acc2mncl_section *sections) {
  for (long i = sections->lower; i < sections->lower + sections->length; i++) {
    row.holder = address + i * sections->stride;
    if (sections->is_pointer) {
      memcpy(&row.base, (void *)row.holder, sizeof row.base);
      add_spans(scope, row, element_bytes, rank - 1, sections + 1);
    } else {
      add_rows(scope, row, row.holder, element_bytes, rank - 1, sections + 1);
    }
  }
}

static void add_spans(acc2mncl_scope *scope, Span span, long element_bytes, int rank,
                      const acc2mncl_section *sections) {
  if (!span.base && (span.action & ACTION_MASK) != ACC2MNCL_DETACH)
    return;
  Span row = span;
  row.is_row = true;
  int own_rank = 0;
  while (own_rank < rank && !span.is_table)
    span.is_table = sections[own_rank++].is_pointer && own_rank < rank;
  shape_span(scope, &span, span.is_table ? (long)sizeof(void *) : element_bytes, own_rank,
             sections);
  utarray_push_back(&scope->spans, &span);
  if (span.is_table)
    add_rows(scope, row, span.base, element_bytes, rank, sections);
}

void acc2mncl_data(acc2mncl_scope *scope, int action, const char *name, void *base, void *holder,
                   long element_bytes, int rank, const acc2mncl_section *sections) {
  if (scope->is_on_host)
    return;
  for (int d = 0; d < rank; d++) {
    if (sections[d].length < 0 && !(action & ACC2MNCL_IMPLICIT))
      fail_at(scope->site.file, scope->site.line, "the section of '%s' has a negative length, %ld",
              name, sections[d].length);
    if (sections[d].length <= 0)
      return;
  }
  Span span = {.action = action,
               .name = name,
               .item_base = (uintptr_t)base,
               .base = (uintptr_t)base,
               .holder = (uintptr_t)holder};
  add_spans(scope, span, element_bytes, rank, sections);
}

static void check_rank(const acc2mncl_scope *scope, int rank) {
  if (rank > ACC2MNCL_MAX_RANK)
    fail_at(scope->site.file, scope->site.line, "a clause has %d dimensions; the limit is %d", rank,
            ACC2MNCL_MAX_RANK);
}

void acc2mncl_divide(acc2mncl_scope *scope, const char *name, void *base, const char *layer,
                     int rank, const long *parts) {
  check_rank(scope, rank);
  LayoutHint hint = {.base = (uintptr_t)base, .division = {.layer = layer, .rank = rank}};
  for (int d = 0; d < rank; d++) {
    if (parts[d] < 0)
      fail_at(scope->site.file, scope->site.line, "%s divides '%s' into %ld parts", layer, name,
              parts[d]);
    hint.division.parts[d] = parts[d];
  }
  utarray_push_back(&scope->hints, &hint);
}

void acc2mncl_shadow(acc2mncl_scope *scope, void *base, int rank, const long *widths) {
  check_rank(scope, rank);
  LayoutHint hint = {.base = (uintptr_t)base};
  memcpy(hint.shadow, widths, rank * sizeof hint.shadow[0]);
  utarray_push_back(&scope->hints, &hint);
}

static void give_hint(Buffer *buffer, const LayoutHint *hint) {
  if (!hint->division.layer) {
    memcpy(buffer->shadow, hint->shadow, sizeof buffer->shadow);
    return;
  }
  int slot = 0;
  while (slot < buffer->division_count &&
         strcmp(buffer->divisions[slot].layer, hint->division.layer) != 0)
    slot++;
  if (slot == MAX_LAYERS)
    return;
  buffer->divisions[slot] = hint->division;
  buffer->division_count += slot == buffer->division_count;
}

static void give_hints(acc2mncl_scope *scope) {
  EACH (LayoutHint, hint, &scope->hints) {
    Mapping *mapping = mapping_of_pointer(hint->base);
    if (mapping)
      give_hint(mapping->buffer, hint);
    EACH (Span, span, &scope->spans)
      if (span->mapping && span->item_base == hint->base)
        give_hint(span->mapping->buffer, hint);
  }
}

void acc2mncl_apply(acc2mncl_scope *scope) {
  if (scope->is_on_host)
    return;
  lock_runtime();
  if (scope->lifetime == ACC2MNCL_IMMEDIATE) {
    update_data(scope);
  } else if (scope->lifetime == ACC2MNCL_EXIT) {
    exit_data(scope);
  } else {
    enter_data(scope);
    give_hints(scope);
  }
  scope->is_applied = true;
  unlock_runtime();
}

void acc2mncl_enter_region(acc2mncl_scope *scope) {
  scope->is_region = true;
}

void acc2mncl_end(acc2mncl_scope **handle) {
  acc2mncl_scope *scope = *handle;
  if (!scope)
    return;
  lock_runtime();
  if (scope->is_applied && scope->lifetime == ACC2MNCL_STRUCTURED)
    exit_data(scope);
  EACH (Buffer *, temporary, &scope->temporaries)
    remove_buffer_user(*temporary);
  if (scope->is_region && !scope->is_on_host)
    ++*(scope->has_fallen_back ? &core_counts.host_regions : &core_counts.device_regions);
  unlock_runtime();
  utarray_done(&scope->spans);
  utarray_done(&scope->hints);
  utarray_done(&scope->temporaries);
  free(scope);
  *handle = NULL;
}

void *acc2mncl_use_device(acc2mncl_scope *scope, const char *name, void *base, int if_present) {
  if (scope->is_on_host || !base)
    return base;
  lock_runtime();
  Translation translation = translate_pointer((uintptr_t)base, (Interval){0});
  Buffer *buffer = translation.buffer;
  if (!buffer && !if_present)
    fail_at(scope->site.file, scope->site.line, "'%s' (%p) is not present on the device", name,
            base);
  if (buffer)
    show_buffer(buffer);
  unlock_runtime();
  return (char *)base + translation.distance;
}

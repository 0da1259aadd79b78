/* What data clauses do (OpenACC 3.3, section 2.7). A directive's clauses act together, in phases,
   so their order does not matter even when several of them name the same data. */
#include "runtime/core/scope.h"

#include <stdlib.h>
#include <string.h>

enum { STRICTEST_ALIGNMENT = _Alignof(max_align_t) };

static int action_of(const Span *span) {
  return span->action & ACTION_MASK;
}

static bool only_attaches(const Span *span) {
  return action_of(span) == ACC2MNCL_ATTACH || action_of(span) == ACC2MNCL_DETACH;
}

static _Noreturn void fail_absent(const acc2mncl_scope *scope, const Span *span) {
  if (is_empty_interval(span->host))
    fail_at(scope->site.file, scope->site.line, "'%s' (%p) is not present on the device",
            span->name, (void *)span->base);
  fail_at(scope->site.file, scope->site.line,
          "'%s' (%p to %p, %zu bytes) is not present on the device", span->name,
          (void *)span->host.first, (void *)span->host.end, interval_bytes(span->host));
}

/* The mapping that holds the whole span, or NULL if none holds any of it. */
static Mapping *mapping_of_span(const acc2mncl_scope *scope, const Span *span) {
  if (is_empty_interval(span->host))
    return mapping_of_pointer(span->base);
  Mapping *mapping = find_mapping(span->host);
  if (mapping && !encloses(mapping->host, span->host) && !(span->action & ACC2MNCL_IMPLICIT))
    fail_at(scope->site.file, scope->site.line,
            "'%s' (%p to %p, %zu bytes) is only partly present: the device has '%s' (%p to %p, %zu "
            "bytes)",
            span->name, (void *)span->host.first, (void *)span->host.end,
            interval_bytes(span->host), mapping->name, (void *)mapping->host.first,
            (void *)mapping->host.end, interval_bytes(mapping->host));
  return mapping;
}

typedef void Copy(const Mapping *mapping, Interval host);

static size_t copy_runs(const Span *span, const Mapping *mapping, Copy *copy, int dimension,
                        uintptr_t first) {
  if (dimension == span->rank) {
    Interval run = common_part((Interval){first, first + span->run_bytes}, mapping->host);
    if (span->run_bytes == 0)
      run = mapping->host;
    if (!is_empty_interval(run))
      copy(mapping, run);
    return interval_bytes(run);
  }
  const acc2mncl_section *section = &span->sections[dimension];
  size_t bytes = 0;
  for (long i = 0; i < section->length; i++)
    bytes += copy_runs(span, mapping, copy, dimension + 1, first + i * labs(section->stride));
  return bytes;
}

static void transfer(const acc2mncl_scope *scope, const Span *span, const Mapping *mapping,
                     Copy *copy) {
  size_t bytes = copy_runs(span, mapping, copy, 0, span->host.first);
  trace(scope->site, "'%s': %zu bytes %s the device", span->name, bytes,
        copy == copy_to_device ? "to" : "from");
}

static bool needs_mapping(const Span *span) {
  return action_of(span) <= ACC2MNCL_CREATE && !is_empty_interval(span->host) &&
         !find_mapping(span->host);
}

static Buffer *buffer_for(const acc2mncl_scope *scope, const Span *span, size_t bytes,
                          size_t skew) {
  Buffer *buffer = create_buffer(span->name, bytes, skew);
  if (!buffer)
    fail_at(scope->site.file, scope->site.line, "out of device memory: '%s' needs %zu bytes",
            span->name, bytes);
  return buffer;
}

/* The length of `s.t` in `s.t.member`, `s.t->member` or `s.t%member`; 0 for a plain name. */
static size_t parent_length(const char *name) {
  size_t length = strlen(name);
  while (length > 0 && !strchr(".>%", name[length - 1]))
    length--;
  return length;
}

/* Parts of one array or struct must keep their distances, since one pointer reaches them all. */
static bool share_an_object(const Span *a, const Span *b) {
  size_t length = parent_length(a->name);
  return a->base == b->base ||
         (length > 0 && !a->holder && !b->holder && length == parent_length(b->name) &&
          strncmp(a->name, b->name, length) == 0);
}

/* Maps sorted spans into one buffer that is laid out like the host's memory. */
static void map_group(const acc2mncl_scope *scope, Span **spans, size_t count, Interval whole) {
  Buffer *buffer = buffer_for(scope, spans[0], interval_bytes(whole),
                              count > 1 ? whole.first % STRICTEST_ALIGNMENT : 0);
  for (size_t first = 0, end; first < count; first = end) {
    Interval host = spans[first]->host;
    for (end = first + 1; end < count && spans[end]->host.first < host.end; end++)
      host = interval_around(host, spans[end]->host);
    add_mapping(spans[first]->name, spans[first]->base, host, buffer,
                buffer->start + (host.first - whole.first))
        ->is_new = true;
  }
  remove_buffer_user(buffer);
}

static int compare_spans(const void *left, const void *right) {
  uintptr_t a = (*(Span *const *)left)->host.first, b = (*(Span *const *)right)->host.first;
  return (a > b) - (a < b);
}

/* Maps all that is absent, but for rows. */
static void map_objects(acc2mncl_scope *scope) {
  Span **absent = NULL;
  size_t count = 0;
  EACH (Span, span, &scope->spans) {
    if (span->is_row || !needs_mapping(span))
      continue;
    if (!absent)
      absent = allocate(utarray_len(&scope->spans) * sizeof *absent);
    absent[count++] = span;
  }
  if (count > 1)
    qsort(absent, count, sizeof *absent, compare_spans);
  for (size_t first = 0, end; first < count; first = end) {
    Interval whole = absent[first]->host;
    for (end = first + 1; end < count && (absent[end]->host.first < whole.end ||
                                          share_an_object(absent[end - 1], absent[end]));
         end++)
      whole = interval_around(whole, absent[end]->host);
    map_group(scope, absent + first, end - first, whole);
  }
  free(absent);
}

/* An item's rows are evenly spaced in one buffer, so that kernels can take them as one array. */
static void map_rows(const acc2mncl_scope *scope, Span *rows, size_t count, bool tables) {
  Buffer *buffer = NULL;
  size_t total = 0, offset = 0;
  for (size_t i = 0; i < count; i++)
    total += rows[i].is_table == tables ? interval_bytes(rows[i].host) : 0;
  for (Span *row = rows; row < rows + count; row++) {
    if (row->is_table != tables)
      continue;
    if (needs_mapping(row)) {
      if (!buffer)
        buffer = buffer_for(scope, row, total, 0);
      add_mapping(row->name, row->base, row->host, buffer, buffer->start + offset)->is_new = true;
    }
    offset += interval_bytes(row->host);
  }
  if (buffer)
    remove_buffer_user(buffer);
}

static void map_absent_data(acc2mncl_scope *scope) {
  map_objects(scope);
  Span *spans = utarray_front(&scope->spans);
  for (size_t first = 0, end, count = utarray_len(&scope->spans); first < count; first = end + 1) {
    for (end = first; end < count && spans[end].is_row;)
      end++;
    map_rows(scope, spans + first, end - first, true);
    map_rows(scope, spans + first, end - first, false);
  }
}

static long *count_of(const acc2mncl_scope *scope, Mapping *mapping) {
  bool is_dynamic = scope->lifetime == ACC2MNCL_ENTER || scope->lifetime == ACC2MNCL_EXIT;
  return is_dynamic ? &mapping->dynamic_count : &mapping->structured_count;
}

/* `present` may also name memory from acc_malloc. */
static void require_device_address(const acc2mncl_scope *scope, const Span *span) {
  if (!find_buffer((Interval){span->host.first, span->host.first + 1}))
    fail_absent(scope, span);
}

static void enter_span(const acc2mncl_scope *scope, Span *span) {
  Mapping *mapping = span->mapping = mapping_of_span(scope, span);
  int action = action_of(span);
  if (!mapping) {
    if (action == ACC2MNCL_PRESENT)
      require_device_address(scope, span);
    return;
  }
  ++*count_of(scope, mapping);
  if (!mapping->is_new)
    return;
  if (action == ACC2MNCL_COPY || action == ACC2MNCL_COPYIN || span->is_table)
    transfer(scope, span, mapping, copy_to_device);
  else if (span->action & ACC2MNCL_ZERO)
    mapping->buffer->is_undefined = false;
}

void enter_data(acc2mncl_scope *scope) {
  map_absent_data(scope);
  EACH (Span, span, &scope->spans)
    if (!only_attaches(span))
      enter_span(scope, span);
  EACH (Span, span, &scope->spans) {
    Mapping *target = only_attaches(span) ? mapping_of_pointer(span->base) : span->mapping;
    if (target)
      target->is_new = false;
    if (target && span->holder)
      attach_pointer(span->holder, target);
  }
}

static bool is_unused(const Mapping *mapping) {
  return mapping && !mapping->structured_count && !mapping->dynamic_count && !mapping->is_permanent;
}

static void exit_span(const acc2mncl_scope *scope, Span *span) {
  if (scope->lifetime == ACC2MNCL_EXIT && !only_attaches(span))
    span->mapping = mapping_of_span(scope, span);
  bool finalize = span->action & ACC2MNCL_FINALIZE;
  if (span->holder && (span->mapping || only_attaches(span)))
    detach_pointer(span->holder, finalize);
  if (span->mapping) {
    long *count = count_of(scope, span->mapping);
    *count = finalize || *count == 0 ? 0 : *count - 1;
  }
}

void exit_data(acc2mncl_scope *scope) {
  EACH (Span, span, &scope->spans)
    exit_span(scope, span);
  EACH (Span, span, &scope->spans) {
    bool copies = action_of(span) == ACC2MNCL_COPY || action_of(span) == ACC2MNCL_COPYOUT;
    if (!is_unused(span->mapping))
      span->mapping = NULL;
    else if (copies && !span->is_table)
      transfer(scope, span, span->mapping, copy_to_host);
  }
  /* Several spans may share a mapping, so the last of them removes it. */
  EACH (Span, span, &scope->spans)
    if (span->mapping)
      span->mapping->structured_count++;
  EACH (Span, span, &scope->spans)
    if (span->mapping && --span->mapping->structured_count == 0)
      remove_mapping(span->mapping);
}

void update_data(acc2mncl_scope *scope) {
  EACH (Span, span, &scope->spans) {
    if (span->is_table)
      continue;
    const Mapping *mapping = mapping_of_span(scope, span);
    if (mapping)
      transfer(scope, span, mapping,
               action_of(span) == ACC2MNCL_UPDATE_DEVICE ? copy_to_device : copy_to_host);
    else if (!(span->action & ACC2MNCL_IF_PRESENT))
      fail_absent(scope, span);
  }
}

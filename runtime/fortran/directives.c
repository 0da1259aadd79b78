/* The calls of acc2mncl.h as Fortran host code makes them, on a stack of scopes for each thread. */
#include "acc2mncl_kernel.h"
#include "runtime/core/services.h"
#include "runtime/fortran/view.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#define OMITTED_BOUND (-LONG_MAX)

/* A strided array's elements, side by side on the device for as long as a region runs. */
typedef struct Packed {
  struct Packed *next;
  View view;
  char *on_device;
  char before[];
} Packed;

typedef struct Open {
  struct Open *outer;
  acc2mncl_scope *scope;
  const char *file;
  int line;
  bool is_on;
  Packed *packed;
} Open;

static _Thread_local Open *innermost;

typedef struct {
  UT_hash_handle hh;
  char text[];
} Name;

/* The core keeps the strings that it is given. They are the program's literals, so they are few. */
static const char *lasting_string(const CFI_cdesc_t *string) {
  static Name *names;
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  Name *name;
  HASH_FIND(hh, names, string->base_addr, string->elem_len, name);
  if (!name) {
    name = allocate(sizeof *name + string->elem_len + 1);
    memcpy(name->text, string->base_addr, string->elem_len);
    HASH_ADD(hh, names, text, string->elem_len, name);
  }
  pthread_mutex_unlock(&lock);
  return name->text;
}

static Open *current(void) {
  if (!innermost)
    fail_at(NULL, 0, "the end of a data construct was reached without passing its beginning");
  return innermost;
}

EXPORTED void acc2mncl_fortran_begin(const acc2mncl_unit *unit, const CFI_cdesc_t *file, long line,
                                     int lifetime, long condition) {
  Open *open = allocate(sizeof *open);
  *open = (Open){innermost, .file = lasting_string(file), .line = (int)line, .is_on = condition};
  open->scope = acc2mncl_begin(unit, open->file, open->line, lifetime, open->is_on);
  innermost = open;
}

EXPORTED long acc2mncl_fortran_is_on(void) {
  return current()->is_on;
}

EXPORTED acc2mncl_scope *acc2mncl_fortran_scope(void) {
  return current()->scope;
}

static void require_strides(const View *view) {
  if (view->base && view->rank && !view->element_bytes && element_count(view))
    fail_at(current()->file, current()->line,
            "an array of a derived type must be contiguous to be used on the device");
}

static void narrow_section(const char *name, acc2mncl_section *section, long origin,
                           const long *bounds) {
  long extent = section->length;
  long first = bounds[0] == OMITTED_BOUND ? 0 : bounds[0] - origin;
  long end = bounds[1] == OMITTED_BOUND ? extent : bounds[1] - origin + 1;
  if (end > first && (first < 0 || (extent >= 0 && end > extent)))
    fail_at(current()->file, current()->line,
            "the section %ld:%ld of '%s' is outside its bounds %ld:%ld", first + origin,
            end + origin - 1, name, origin, origin + extent - 1);
  section->lower = first;
  section->length = end > first ? end - first : 0;
}

/* `bounds` has a lower and an upper one for each dimension, or is null for the whole variable. */
EXPORTED void acc2mncl_fortran_data(int action, const CFI_cdesc_t *designator, const View *view,
                                    const long *origins, const long *bounds, void *const *holder) {
  const char *name = lasting_string(designator);
  require_strides(view);
  acc2mncl_section sections[CFI_MAX_RANK];
  whole_sections(view, sections);
  int rank = (int)view->rank;
  for (int d = 0; bounds && d < rank; d++)
    narrow_section(name, &sections[rank - 1 - d], origins[d], bounds + 2 * d);
  bool is_unbounded = rank && sections[0].length < 0;
  acc2mncl_data(current()->scope, action, name, view->base, holder ? *holder : NULL,
                is_unbounded ? 0 : view->element_bytes, is_unbounded ? 0 : rank, sections);
}

EXPORTED void acc2mncl_fortran_divide(const CFI_cdesc_t *name, const View *view,
                                      const CFI_cdesc_t *layer, const long *parts) {
  long reversed[CFI_MAX_RANK];
  for (int d = 0; d < view->rank; d++)
    reversed[view->rank - 1 - d] = parts[d];
  acc2mncl_divide(current()->scope, lasting_string(name), view->base, lasting_string(layer),
                  (int)view->rank, reversed);
}

EXPORTED void acc2mncl_fortran_shadow(const View *view, const long *widths) {
  long reversed[CFI_MAX_RANK][2];
  for (int d = 0; d < view->rank; d++)
    memcpy(reversed[view->rank - 1 - d], widths + 2 * d, sizeof reversed[d]);
  acc2mncl_shadow(current()->scope, view->base, (int)view->rank, reversed[0]);
}

EXPORTED void acc2mncl_fortran_apply(void) {
  acc2mncl_apply(current()->scope);
}

EXPORTED void *acc2mncl_fortran_use_device(const CFI_cdesc_t *designator, const View *view,
                                           long if_present) {
  const char *name = lasting_string(designator);
  require_strides(view);
  if (!is_contiguous(view))
    fail_at(current()->file, current()->line, "use_device needs '%s' to be contiguous", name);
  return acc2mncl_use_device(current()->scope, name, view->base, if_present != 0);
}

/* A region reads its scalars when it starts, even those that it would not use, so one that is
   absent needs something to stand in for it. */
EXPORTED void *acc2mncl_fortran_scalar(void *address) {
  enum { STAND_IN_BYTES = 1 << 16 };
  static max_align_t stand_in[STAND_IN_BYTES / sizeof(max_align_t)];
  return address ? address : stand_in;
}

static char *element_address(const View *view, long index) {
  char *address = view->base;
  for (int d = 0; d < view->rank; index /= view->extents[d++])
    address += index % view->extents[d] * view->strides[d];
  return address;
}

EXPORTED void *acc2mncl_fortran_rows(const View *view) {
  require_strides(view);
  long count = element_count(view), size = view->element_bytes;
  if (!view->base || count <= 0 || has_rows(view))
    return view->base;
  Open *open = current();
  Packed *packed = allocate(sizeof *packed + count * size);
  packed->next = open->packed;
  packed->view = *view;
  for (long index = 0; index < count; index++)
    acc2mncl_fetch(open->scope, packed->before + index * size, element_address(view, index), size);
  packed->on_device = acc2mncl_temporary(open->scope, count * size, packed->before);
  open->packed = packed;
  return packed->on_device;
}

/* Only what has changed goes back, since another array may have changed the rest. */
static void unpack(acc2mncl_scope *scope, const Packed *packed) {
  long count = element_count(&packed->view), size = packed->view.element_bytes;
  char *after = acc2mncl_fetch(scope, allocate(count * size), packed->on_device, count * size);
  for (long index = 0; index < count; index++)
    if (memcmp(after + index * size, packed->before + index * size, size) != 0)
      acc2mncl_store(scope, element_address(&packed->view, index), after + index * size, size);
  free(after);
}

EXPORTED void acc2mncl_fortran_end(void) {
  Open *open = current();
  while (open->packed) {
    Packed *packed = open->packed;
    open->packed = packed->next;
    unpack(open->scope, packed);
    free(packed);
  }
  acc2mncl_end(&open->scope);
  innermost = open->outer;
  free(open);
}

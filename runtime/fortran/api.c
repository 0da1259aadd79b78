/* The routines of the OpenACC API that take Fortran's descriptors. */
#include "openacc.h"
#include "runtime/core/services.h"
#include "runtime/fortran/view.h"

#include <stdint.h>
#include <string.h>

static size_t byte_count(const CFI_cdesc_t *bytes) {
  long count = bytes->elem_len == sizeof(int64_t)   ? *(const int64_t *)bytes->base_addr
               : bytes->elem_len == sizeof(int32_t) ? *(const int32_t *)bytes->base_addr
                                                    : -1;
  if (bytes->rank || count < 0)
    fail_at(NULL, 0, "a length in bytes must be an integer of kind 4 or 8, and not negative");
  return (size_t)count;
}

/* The variable, or the `bytes` that start at it. */
static View data_of(const CFI_cdesc_t *data, const CFI_cdesc_t *bytes) {
  View view = acc2mncl_fortran_numbers(data);
  if (!bytes && element_count(&view) < 0)
    fail_at(NULL, 0, "an assumed-size array needs a length in bytes");
  return bytes ? (View){view.base, .element_bytes = (long)byte_count(bytes)} : view;
}

static void transfer(const char *routine, int lifetime, int action, View view) {
  if (!view.element_bytes)
    return;
  acc2mncl_section sections[CFI_MAX_RANK];
  whole_sections(&view, sections);
  acc2mncl_scope *scope = acc2mncl_begin(NULL, NULL, 0, lifetime, true);
  acc2mncl_data(scope, action, routine, view.base, NULL, view.element_bytes, (int)view.rank,
                sections);
  acc2mncl_apply(scope);
  acc2mncl_end(&scope);
}

/* In the `_async` form a second argument is a length only if a queue follows it. */
#define TRANSFER(name, lifetime, action)                                                           \
  EXPORTED void acc2mncl_fortran_##name(const CFI_cdesc_t *data, const CFI_cdesc_t *bytes) {       \
    transfer("the argument of acc_" #name, lifetime, action, data_of(data, bytes));                \
  }                                                                                                \
  EXPORTED void acc2mncl_fortran_##name##_async(const CFI_cdesc_t *data, const CFI_cdesc_t *bytes, \
                                                const CFI_cdesc_t *queue) {                        \
    acc2mncl_fortran_##name(data, queue ? bytes : NULL);                                           \
  }

TRANSFER(copyin, ACC2MNCL_ENTER, ACC2MNCL_COPYIN)
TRANSFER(create, ACC2MNCL_ENTER, ACC2MNCL_CREATE)
TRANSFER(copyout, ACC2MNCL_EXIT, ACC2MNCL_COPYOUT)
TRANSFER(copyout_finalize, ACC2MNCL_EXIT, ACC2MNCL_COPYOUT | ACC2MNCL_FINALIZE)
TRANSFER(delete, ACC2MNCL_EXIT, ACC2MNCL_DELETE)
TRANSFER(delete_finalize, ACC2MNCL_EXIT, ACC2MNCL_DELETE | ACC2MNCL_FINALIZE)
TRANSFER(update_device, ACC2MNCL_IMMEDIATE, ACC2MNCL_UPDATE_DEVICE)
TRANSFER(update_self, ACC2MNCL_IMMEDIATE, ACC2MNCL_UPDATE_SELF)

EXPORTED int acc2mncl_fortran_is_present(const CFI_cdesc_t *data, const CFI_cdesc_t *bytes) {
  View view = data_of(data, bytes);
  char *first = view.base, *last = view.base;
  for (int d = 0; d < view.rank && element_count(&view); d++)
    *(view.strides[d] < 0 ? &first : &last) += (view.extents[d] - 1) * view.strides[d];
  return acc_is_present(first, last - first + view.element_bytes);
}

EXPORTED void *acc2mncl_fortran_deviceptr(const CFI_cdesc_t *data) {
  return acc_deviceptr(data->base_addr);
}

EXPORTED void *acc2mncl_fortran_malloc(const CFI_cdesc_t *bytes) {
  return acc_malloc(byte_count(bytes));
}

EXPORTED void acc2mncl_fortran_map_data(const CFI_cdesc_t *data, void *device,
                                        const CFI_cdesc_t *bytes) {
  acc_map_data(data->base_addr, device, byte_count(bytes));
}

EXPORTED void acc2mncl_fortran_unmap_data(const CFI_cdesc_t *data) {
  acc_unmap_data(data->base_addr);
}

static void *contiguous_bytes(const CFI_cdesc_t *data) {
  View view = acc2mncl_fortran_numbers(data);
  if (!is_contiguous(&view))
    fail_at(NULL, 0, "the acc_memcpy routines need contiguous arrays");
  return view.base;
}

EXPORTED void acc2mncl_fortran_memcpy_to_device(void *device, const CFI_cdesc_t *data,
                                                const CFI_cdesc_t *bytes) {
  acc_memcpy_to_device(device, contiguous_bytes(data), byte_count(bytes));
}

EXPORTED void acc2mncl_fortran_memcpy_from_device(const CFI_cdesc_t *data, void *device,
                                                  const CFI_cdesc_t *bytes) {
  acc_memcpy_from_device(contiguous_bytes(data), device, byte_count(bytes));
}

EXPORTED void acc2mncl_fortran_memcpy_device(void *to, void *from, const CFI_cdesc_t *bytes) {
  acc_memcpy_device(to, from, byte_count(bytes));
}

EXPORTED void acc2mncl_fortran_memcpy_d2d(const CFI_cdesc_t *to, const CFI_cdesc_t *from,
                                          const CFI_cdesc_t *bytes, int to_number,
                                          int from_number) {
  acc_memcpy_d2d(contiguous_bytes(to), contiguous_bytes(from), byte_count(bytes), to_number,
                 from_number);
}

EXPORTED void acc2mncl_fortran_get_property_string(int number, acc_device_t type,
                                                   acc_device_property_t property,
                                                   const CFI_cdesc_t *string) {
  const char *value = acc_get_property_string(number, type, property);
  memset(string->base_addr, ' ', string->elem_len);
  if (value)
    memcpy(string->base_addr, value, strnlen(value, string->elem_len));
}

/* Fortran counts the queues from 1. */
EXPORTED int acc2mncl_fortran_wait_any(int count, int *queues) {
  int index = acc_wait_any(count, queues);
  return index < 0 ? index : index + 1;
}

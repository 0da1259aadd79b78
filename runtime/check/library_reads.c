/* Libraries read the program's data with code that was not instrumented. Under `--check` the linker
   sends the commonest such calls here, with --wrap; driver/check_flags.c lists them. */
#include "runtime/check/host_loads.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* As gfortran has laid it out since version 8. */
typedef struct {
  const char *base;
  size_t offset, element_bytes;
  int version;
  signed char rank, type;
  short attribute;
  ptrdiff_t span;
  struct {
    ptrdiff_t stride, lower, upper;
  } dimensions[];
} Descriptor;

static void check_elements(const Descriptor *array, int rank, const char *first,
                           const char *return_address) {
  if (rank == 0) {
    check_host_load(first, array->element_bytes, return_address);
    return;
  }
  __typeof__(array->dimensions[0]) dimension = array->dimensions[rank - 1];
  for (ptrdiff_t i = 0; i <= dimension.upper - dimension.lower; i++)
    check_elements(array, rank - 1, first + i * dimension.stride * array->element_bytes,
                   return_address);
}

#pragma GCC visibility push(default)

#define CALLER __builtin_return_address(0)
/* Only Fortran programs have this library, so it is not linked with. */
#define ORIGINAL(name) ((__typeof__(&__wrap_##name))dlsym(RTLD_DEFAULT, #name))

#define PRINTS_SCALAR(name, parts)                                                                 \
  void __wrap_##name(void *statement, const char *value, int kind) {                               \
    check_host_load(value, (size_t)kind *(parts), CALLER);                                         \
    ORIGINAL(name)(statement, value, kind);                                                        \
  }

PRINTS_SCALAR(_gfortran_transfer_integer_write, 1)
PRINTS_SCALAR(_gfortran_transfer_logical_write, 1)
PRINTS_SCALAR(_gfortran_transfer_real_write, 1)
PRINTS_SCALAR(_gfortran_transfer_complex_write, 2)

void __wrap__gfortran_transfer_array_write(void *statement, const Descriptor *array, int kind,
                                           size_t length) {
  check_elements(array, array->rank, array->base, CALLER);
  ORIGINAL(_gfortran_transfer_array_write)(statement, array, kind, length);
}

size_t __wrap_fwrite(const void *items, size_t bytes, size_t count, FILE *stream) {
  check_host_load(items, bytes * count, CALLER);
  return fwrite(items, bytes, count, stream);
}

int __wrap_memcmp(const void *first, const void *second, size_t bytes) {
  check_host_load(first, bytes, CALLER);
  check_host_load(second, bytes, CALLER);
  return memcmp(first, second, bytes);
}

/* Clang's instrumentation calls the first name, whereas GCC's leaves copies to the library. */
#define COPIES(name, original)                                                                     \
  void *name(void *to, const void *from, size_t bytes) {                                           \
    check_host_load(from, bytes, CALLER);                                                          \
    note_host_store(to, bytes);                                                                    \
    return original(to, from, bytes);                                                              \
  }

COPIES(__tsan_memcpy, memcpy)
COPIES(__tsan_memmove, memmove)
COPIES(__wrap_memcpy, memcpy)
COPIES(__wrap_memmove, memmove)

#pragma GCC visibility pop

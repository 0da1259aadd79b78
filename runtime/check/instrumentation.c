/* The functions that GCC and Clang call from code compiled with -fsanitize=thread, which is how
   `--check` compiles the user's host code. Atomic operations become calls too, and are passed on.
 */
#include "runtime/check/host_loads.h"

#include <stdint.h>
#include <string.h>

#pragma GCC visibility push(default)

#define IGNORED(name)                                                                              \
  void __tsan_##name(void) {                                                                       \
  }

IGNORED(init)
IGNORED(func_entry)
IGNORED(func_exit)
IGNORED(atomic_signal_fence)

void __tsan_atomic_thread_fence(void) {
  __sync_synchronize();
}

#define ACCESSES(read, write, bytes, ...)                                                          \
  void __tsan_##read(const char *address __VA_ARGS__) {                                            \
    check_host_load(address, bytes, __builtin_return_address(0));                                  \
  }                                                                                                \
  void __tsan_##write(const char *address __VA_ARGS__) {                                           \
    note_host_store(address, bytes);                                                               \
  }
#define SIZED_ACCESSES(bytes)                                                                      \
  ACCESSES(read##bytes, write##bytes, bytes, )                                                     \
  ACCESSES(unaligned_read##bytes, unaligned_write##bytes, bytes, )

SIZED_ACCESSES(1)
SIZED_ACCESSES(2)
SIZED_ACCESSES(4)
SIZED_ACCESSES(8)
SIZED_ACCESSES(16)
ACCESSES(read_range, write_range, bytes, , size_t bytes)

void *__tsan_memset(void *to, int value, size_t bytes) {
  note_host_store(to, bytes);
  return memset(to, value, bytes);
}

/* The strongest memory order serves for all, so the last arguments are left out. */
#define UPDATE(bits, name, builtin)                                                                \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value) {          \
    return __atomic_##builtin(at, value, __ATOMIC_SEQ_CST);                                        \
  }
#define SWAP(bits, name)                                                                           \
  int __tsan_atomic##bits##_compare_exchange_##name(uint##bits##_t *at, uint##bits##_t *expected,  \
                                                    uint##bits##_t value) {                        \
    return __atomic_compare_exchange_n(at, expected, value, 0, __ATOMIC_SEQ_CST,                   \
                                       __ATOMIC_SEQ_CST);                                          \
  }
#define ATOMICS(bits)                                                                              \
  uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *at) {                            \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                                  \
  }                                                                                                \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                       \
      uint##bits##_t *at, uint##bits##_t expected, uint##bits##_t value) {                         \
    return __sync_val_compare_and_swap(at, expected, value);                                       \
  }                                                                                                \
  SWAP(bits, strong)                                                                               \
  SWAP(bits, weak)                                                                                 \
  UPDATE(bits, store, exchange_n)                                                                  \
  UPDATE(bits, exchange, exchange_n)                                                               \
  UPDATE(bits, fetch_add, fetch_add)                                                               \
  UPDATE(bits, fetch_sub, fetch_sub)                                                               \
  UPDATE(bits, fetch_and, fetch_and)                                                               \
  UPDATE(bits, fetch_or, fetch_or)                                                                 \
  UPDATE(bits, fetch_xor, fetch_xor)                                                               \
  UPDATE(bits, fetch_nand, fetch_nand)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

#pragma GCC visibility pop

/* What a device program's kernels are written with. The same code serves whether an operand is a
   tile, a resident block or the window itself: the host supplies an origin and strides. */
#ifndef ACC2MNCL_VIEWS_H
#define ACC2MNCL_VIEWS_H

#include "acc2mncl_commands.h"
#include "acc2mncl_pairs.h"

static _Alignas(8) char chip_arena[ARENA_BYTES] __attribute__((section(".noinit")));

/* The chip's own header defines these. */
static inline char *chip_window(void);
static inline void chip_settle(void);
static inline void chip_lock(void);
static inline void chip_unlock(void);

/* Runs the iterations in `box`. `own` holds the worker's results so far, and its private arrays. */
typedef void KernelFunction(const Task *header, const Bounds *box, char *own);

#define VIEW(Type, rank)                                                                           \
  struct {                                                                                         \
    __typeof__(Type) *origin;                                                                      \
    int32_t flags;                                                                                 \
    size_t stride[rank];                                                                           \
  }
#define VIEW_OF(place, ...)                                                                        \
  {                                                                                                \
    chip_origin((place).origin, (place).flags), (place).flags, {                                   \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

static inline void *chip_origin(uintptr_t origin, int32_t flags) {
  return (void *)((uintptr_t)(flags & PLACE_IN_WINDOW ? chip_window() : chip_arena) + origin);
}

/* Unsigned arithmetic, because an origin may lie far outside a 32-bit address space. */
#define CELL_AT(view, bytes) (*(__typeof__((view).origin))((uintptr_t)(view).origin + (bytes)))
#define CELL_STEP(view, dimension, subscript) ((size_t)(subscript) * (view).stride[dimension])
#define CELL1(v, i) CELL_AT(v, CELL_STEP(v, 0, i))
#define CELL2(v, i, j) CELL_AT(v, CELL_STEP(v, 0, i) + CELL_STEP(v, 1, j))
#define CELL3(v, i, j, k) CELL_AT(v, CELL_STEP(v, 0, i) + CELL_STEP(v, 1, j) + CELL_STEP(v, 2, k))

#define CELL_WRAP(view, subscript, period)                                                         \
  ((view).flags & PLACE_WRAPS ? chip_wrap(subscript, period) : (subscript))

static __attribute__((noinline, unused)) ptrdiff_t chip_wrap(ptrdiff_t subscript,
                                                             ptrdiff_t period) {
  return (subscript % period + period) % period;
}

static inline int64_t chip_min(int64_t first, int64_t second) {
  return first < second ? first : second;
}

static inline int64_t chip_max(int64_t first, int64_t second) {
  return first > second ? first : second;
}

/* A store that later loads are sure to see, on a chip whose loads can overtake remote stores. */
#define SETTLED(...)                                                                               \
  ({                                                                                               \
    __typeof__((void)0, __VA_ARGS__) chip_stored = (__VA_ARGS__);                                  \
    if (chip_flags & TASK_SETTLES)                                                                 \
      chip_settle();                                                                               \
    chip_stored;                                                                                   \
  })

#endif

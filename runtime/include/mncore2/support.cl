/* What the kernels that acc2mncl writes for MN-Core 2 include. */
#include "arithmetic.cl"

/* Every kernel ends with this, which the host waits for. */
#define MNCL_FINISH(done) reduce_add(done, 0.0)

/* fill_NAME and drain_NAME move a persistent array's own words from and to the PDM, 1, 4 or 16 a
   launch. Indices must be constants, so the host's number for the part selects among all words. */
#define MNCL_MOVERS(name, word, count, part_words)                                                 \
  __kernel void fill_##name(__global const double *mncl_scalars, MNCL_ARGUMENTS_##part_words,      \
                            __global double *mncl_done) {                                          \
    const double mncl_part = broadcast(mncl_scalars);                                              \
    double mncl_words[part_words];                                                                 \
    MNCL_TRANSFER_##part_words(MNCL_DISTRIBUTE);                                                   \
    MNCL_UNROLL for (int mncl_n = 0; mncl_n < count; mncl_n++) {                                   \
      word(mncl_n) =                                                                               \
          mncl_part == mncl_n / part_words ? mncl_words[mncl_n % part_words] : word(mncl_n);       \
    }                                                                                              \
    MNCL_FINISH(mncl_done);                                                                        \
  }                                                                                                \
  __kernel void drain_##name(__global const double *mncl_scalars, MNCL_ARGUMENTS_##part_words,     \
                             __global double *mncl_done) {                                         \
    const double mncl_part = broadcast(mncl_scalars);                                              \
    double mncl_words[part_words] = {0.0};                                                         \
    MNCL_UNROLL for (int mncl_n = 0; mncl_n < count; mncl_n++) {                                   \
      mncl_words[mncl_n % part_words] =                                                            \
          mncl_part == mncl_n / part_words ? word(mncl_n) : mncl_words[mncl_n % part_words];       \
    }                                                                                              \
    MNCL_TRANSFER_##part_words(MNCL_COLLECT);                                                      \
    MNCL_FINISH(mncl_done);                                                                        \
  }

MNCL_FUNCTION mncl_component(double4 four, int n) {
  return n == 0 ? four.x : n == 1 ? four.y : n == 2 ? four.z : four.w;
}

#define MNCL_ARGUMENTS_1 __global double *mncl_0
#define MNCL_ARGUMENTS_4 MNCL_ARGUMENTS_1
#define MNCL_ARGUMENTS_16                                                                          \
  MNCL_ARGUMENTS_1, __global double *mncl_4, __global double *mncl_8, __global double *mncl_12
#define MNCL_TRANSFER_1(move) move##_1
#define MNCL_TRANSFER_4(move) move##_4(0)
#define MNCL_TRANSFER_16(move) move##_4(0); move##_4(4); move##_4(8); move##_4(12)
#define MNCL_DISTRIBUTE_1 mncl_words[0] = distribute(mncl_0)
#define MNCL_DISTRIBUTE_4(n)                                                                       \
  const double4 mncl_four_##n = distribute4(mncl_##n);                                             \
  MNCL_UNROLL for (int mncl_n = 0; mncl_n < 4; mncl_n++)                                           \
    mncl_words[n + mncl_n] = mncl_component(mncl_four_##n, mncl_n)
#define MNCL_COLLECT_1 collect(mncl_0, mncl_words[0])
#define MNCL_COLLECT_4(n)                                                                          \
  collect4(mncl_##n,                                                                               \
           (double4)(mncl_words[n], mncl_words[n + 1], mncl_words[n + 2], mncl_words[n + 3]))

/* What kernels' vector loops use on the cpu target. */
#ifndef ACC2MNCL_VECTOR_H
#define ACC2MNCL_VECTOR_H

#if defined __AVX512F__
enum { ACC2MNCL_VECTOR_BYTES = 64, ACC2MNCL_VECTOR_REGISTERS = 32 };
#elif defined __AVX__
enum { ACC2MNCL_VECTOR_BYTES = 32, ACC2MNCL_VECTOR_REGISTERS = 16 };
#elif defined __aarch64__
enum { ACC2MNCL_VECTOR_BYTES = 16, ACC2MNCL_VECTOR_REGISTERS = 32 };
#else
enum { ACC2MNCL_VECTOR_BYTES = 16, ACC2MNCL_VECTOR_REGISTERS = 16 };
#endif

/* A loop that is exactly one vector instruction wide. */
#define ACC2MNCL_PRAGMA(text) _Pragma(#text)
#define ACC2MNCL_VECTOR_LOOP(lanes) ACC2MNCL_PRAGMA(omp simd simdlen(lanes))
#define ACC2MNCL_UNROLLED _Pragma("GCC unroll 8")

/* As fmax and fmin, which compilers will not vectorise. */
#define ACC2MNCL_EXTREME(name, Real, relation)                                                     \
  __attribute__((always_inline)) static inline Real name(Real a, Real b) {                         \
    return (a relation b) | (b != b) ? a : b;                                                      \
  }
ACC2MNCL_EXTREME(acc2mncl_fmax, double, >)
ACC2MNCL_EXTREME(acc2mncl_fmin, double, <)
ACC2MNCL_EXTREME(acc2mncl_fmaxf, float, >)
ACC2MNCL_EXTREME(acc2mncl_fminf, float, <)

/* How many cells before `cell` its vector starts, if starting there costs no extra vector or the
   row, of `length` + 1 cells, is long. It counts from the array's start, so that a reduction's
   order never depends on an address. */
__attribute__((always_inline)) static inline long
acc2mncl_lead(const void *cell, const void *array, long lanes, long cell_bytes, long length) {
  unsigned long offset = (const char *)cell - (const char *)array;
  long lead = (long)(offset / cell_bytes % lanes);
  return length >= 8 * lanes || lead + (length & (lanes - 1)) < lanes ? lead : 0;
}

#endif

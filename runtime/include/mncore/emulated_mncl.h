/* Lets a C compiler build an MNCL file as it stands, for the emulator. It takes the place of
   OpenCL's keywords and library, and of mncl.h. */
#ifndef MNCL_H
#define MNCL_H

#include "acc2mncl_kernel.h"
#include "emulated_calls.h"

#ifndef __kernel
#define __kernel static __attribute__((unused))
#endif
#define __global
#define __private
#define __persistent
#define __constant const
#define bm1
#define bm2
#ifdef __clang__
#define __vectorised
#else
/* Short loops would be unrolled before the vectoriser saw them. */
#define __vectorised _Pragma("GCC unroll 1")
#endif

typedef _Bool bool;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;

#define INFINITY __builtin_inff()
#define get_global_id(dimension) acc2mncl_pe_coordinate(dimension)

#define MNCL_STAGING(buffer) ((acc2mncl_staging){buffer, sizeof(buffer)})
#define MNCL_BYTES(l1, n) ((long)sizeof *(l1) * (n))
#define distribute(l1, l2, source, n) broadcast(l1, l2, source, n, 0)
#define broadcast(l1, l2, source, n, shared)                                                       \
  acc2mncl_pe_distribute(__LINE__, MNCL_STAGING(l1), MNCL_STAGING(l2), source, MNCL_BYTES(l1, n),  \
                         shared)
#define collect(target, l2, l1, n)                                                                 \
  acc2mncl_pe_collect(__LINE__, MNCL_STAGING(l1), MNCL_STAGING(l2), target, MNCL_BYTES(l1, n))
#define distribute_pe(target, l1, n)                                                               \
  acc2mncl_pe_receive(__LINE__, MNCL_STAGING(l1), target, MNCL_BYTES(l1, n))
#define collect_pe(l1, source, n)                                                                  \
  acc2mncl_pe_send(__LINE__, MNCL_STAGING(l1), source, MNCL_BYTES(l1, n))

#define halo_faces_only acc2mncl_pe_halo_faces_only
#define halo_periods acc2mncl_pe_halo_periods
#define halo_directions acc2mncl_pe_halo_directions
#define halo_comm(...) acc2mncl_pe_halo_comm(__LINE__, __VA_ARGS__)

/* clang-format off */
#define MNCL_TYPE(value)                                                                           \
  _Generic(value, bool: ACC2MNCL_BOOL, char: ACC2MNCL_INT8, signed char: ACC2MNCL_INT8,            \
           uchar: ACC2MNCL_UINT8, short: ACC2MNCL_INT16, ushort: ACC2MNCL_UINT16,                  \
           int: ACC2MNCL_INT32, uint: ACC2MNCL_UINT32, long: ACC2MNCL_INT64,                       \
           ulong: ACC2MNCL_UINT64, float: ACC2MNCL_FLOAT, double: ACC2MNCL_DOUBLE)
#define MNCL_BY_PRECISION(name, x, ...)                                                            \
  _Generic(x, float: __builtin_##name##f(__VA_ARGS__), default: __builtin_##name(__VA_ARGS__))
/* clang-format on */

#define MNCL_REDUCE(op, total, values, n)                                                          \
  acc2mncl_pe_reduce(__LINE__, op, MNCL_TYPE(*(total)), sizeof *(total), total, values, n)
#define reduce_add(...) MNCL_REDUCE(ACC2MNCL_SUM, __VA_ARGS__)
#define reduce_mul(...) MNCL_REDUCE(ACC2MNCL_PRODUCT, __VA_ARGS__)
#define reduce_min(...) MNCL_REDUCE(ACC2MNCL_MIN, __VA_ARGS__)
#define reduce_max(...) MNCL_REDUCE(ACC2MNCL_MAX, __VA_ARGS__)
#define reduce_bit_and(...) MNCL_REDUCE(ACC2MNCL_BIT_AND, __VA_ARGS__)
#define reduce_bit_or(...) MNCL_REDUCE(ACC2MNCL_BIT_OR, __VA_ARGS__)
#define reduce_bit_xor(...) MNCL_REDUCE(ACC2MNCL_BIT_XOR, __VA_ARGS__)
#define reduce_and(...) MNCL_REDUCE(ACC2MNCL_AND, __VA_ARGS__)
#define reduce_or(...) MNCL_REDUCE(ACC2MNCL_OR, __VA_ARGS__)

/* OpenCL's functions take the precision of their first argument. Each argument is named once, so
   that nested calls do not multiply the text. */
#define MNCL_WITH(x, y, value)                                                                     \
  ({                                                                                               \
    __auto_type acc2mncl_x = (x);                                                                  \
    __auto_type acc2mncl_y = (y);                                                                  \
    (void)acc2mncl_y;                                                                              \
    value;                                                                                         \
  })
#define MNCL_UNARY(name, x) MNCL_WITH(x, 0, MNCL_BY_PRECISION(name, acc2mncl_x, acc2mncl_x))
#define MNCL_BINARY(name, x, y)                                                                    \
  MNCL_WITH(x, y, MNCL_BY_PRECISION(name, acc2mncl_x, acc2mncl_x, acc2mncl_y))

#define min(x, y) MNCL_WITH(x, y, acc2mncl_y < acc2mncl_x ? acc2mncl_y : acc2mncl_x)
#define max(x, y) MNCL_WITH(x, y, acc2mncl_y > acc2mncl_x ? acc2mncl_y : acc2mncl_x)
#define abs(x) MNCL_WITH(x, 0, acc2mncl_x < 0 ? -acc2mncl_x : acc2mncl_x)
#define fmin(x, y)                                                                                 \
  MNCL_WITH(x, y, acc2mncl_y < acc2mncl_x || isnan(acc2mncl_x) ? acc2mncl_y : acc2mncl_x)
#define fmax(x, y)                                                                                 \
  MNCL_WITH(x, y, acc2mncl_y > acc2mncl_x || isnan(acc2mncl_x) ? acc2mncl_y : acc2mncl_x)
#define fma(x, y, z) MNCL_WITH(x, y, MNCL_BY_PRECISION(fma, acc2mncl_x, acc2mncl_x, acc2mncl_y, z))
#define exp10(x) MNCL_BINARY(pow, (__typeof__(x))10, x)
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit
#define acos(x) MNCL_UNARY(acos, x)
#define acosh(x) MNCL_UNARY(acosh, x)
#define asin(x) MNCL_UNARY(asin, x)
#define asinh(x) MNCL_UNARY(asinh, x)
#define atan(x) MNCL_UNARY(atan, x)
#define atanh(x) MNCL_UNARY(atanh, x)
#define cbrt(x) MNCL_UNARY(cbrt, x)
#define ceil(x) MNCL_UNARY(ceil, x)
#define cos(x) MNCL_UNARY(cos, x)
#define cosh(x) MNCL_UNARY(cosh, x)
#define erf(x) MNCL_UNARY(erf, x)
#define erfc(x) MNCL_UNARY(erfc, x)
#define exp(x) MNCL_UNARY(exp, x)
#define exp2(x) MNCL_UNARY(exp2, x)
#define expm1(x) MNCL_UNARY(expm1, x)
#define fabs(x) MNCL_UNARY(fabs, x)
#define floor(x) MNCL_UNARY(floor, x)
#define lgamma(x) MNCL_UNARY(lgamma, x)
#define log(x) MNCL_UNARY(log, x)
#define log10(x) MNCL_UNARY(log10, x)
#define log1p(x) MNCL_UNARY(log1p, x)
#define log2(x) MNCL_UNARY(log2, x)
#define logb(x) MNCL_UNARY(logb, x)
#define rint(x) MNCL_UNARY(rint, x)
#define round(x) MNCL_UNARY(round, x)
#define sin(x) MNCL_UNARY(sin, x)
#define sinh(x) MNCL_UNARY(sinh, x)
#define sqrt(x) MNCL_UNARY(sqrt, x)
#define tan(x) MNCL_UNARY(tan, x)
#define tanh(x) MNCL_UNARY(tanh, x)
#define tgamma(x) MNCL_UNARY(tgamma, x)
#define trunc(x) MNCL_UNARY(trunc, x)
#define ilogb(x) MNCL_UNARY(ilogb, x)
#define atan2(x, y) MNCL_BINARY(atan2, x, y)
#define copysign(x, y) MNCL_BINARY(copysign, x, y)
#define fdim(x, y) MNCL_BINARY(fdim, x, y)
#define fmod(x, y) MNCL_BINARY(fmod, x, y)
#define hypot(x, y) MNCL_BINARY(hypot, x, y)
#define nextafter(x, y) MNCL_BINARY(nextafter, x, y)
#define pow(x, y) MNCL_BINARY(pow, x, y)
#define remainder(x, y) MNCL_BINARY(remainder, x, y)
#define ldexp(x, y) MNCL_BINARY(ldexp, x, y)

#endif

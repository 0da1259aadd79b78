/* The builtins of MN-Core 2's MNCL (mncl-kit 0.3.5), for mncl2-check. For a board, the SDK's
   opencl-c.h takes this file's place. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef unsigned int uint;
typedef unsigned long ulong;
typedef double double2 __attribute__((ext_vector_type(2)));
typedef double double3 __attribute__((ext_vector_type(3)));
typedef double double4 __attribute__((ext_vector_type(4)));
typedef float float2 __attribute__((ext_vector_type(2)));
typedef float float8 __attribute__((ext_vector_type(8)));

#define __persistent __attribute__((annotate("persistent")))
#define persistent __persistent

#define MNCL_BUILTIN __attribute__((overloadable))
#define MNCL_TRANSFERS(Value, Element, suffix)                                                     \
  MNCL_BUILTIN Value distribute##suffix(const __global Element *from);                             \
  MNCL_BUILTIN void collect##suffix(__global Element *to, Value value);
#define MNCL_BROADCAST(Value) MNCL_BUILTIN Value broadcast(const __global Value *from);
#define MNCL_WITH_EDGES(Value, name, ...)                                                          \
  MNCL_BUILTIN Value name(__VA_ARGS__);                                                            \
  MNCL_BUILTIN Value name##_periodic(__VA_ARGS__);                                                 \
  MNCL_BUILTIN Value name##_boundary(__VA_ARGS__, Value boundary);
#define MNCL_SHIFTS(Value)                                                                         \
  MNCL_WITH_EDGES(Value, get_neighbor, Value value, int offset)                                    \
  MNCL_WITH_EDGES(Value, get_eoshift, Value value, int direction, int distance_bits,               \
                  int segment_bits)
#define MNCL_SCALAR_SHIFTS(Value)                                                                  \
  MNCL_SHIFTS(Value)                                                                               \
  MNCL_WITH_EDGES(Value, load_neighbor, const __global Value *from, int offset)                    \
  MNCL_BUILTIN Value get_hypercube_neighbor(Value value, long id, int bit);

MNCL_TRANSFERS(double, double, )
MNCL_TRANSFERS(float, float, )
MNCL_TRANSFERS(long, long, )
MNCL_TRANSFERS(float2, float2, )
MNCL_TRANSFERS(double2, double, 2)
MNCL_TRANSFERS(double3, double, 3)
MNCL_TRANSFERS(double4, double, 4)
MNCL_TRANSFERS(float8, float2, 4)
double4 distribute4_aos2soa(const __global double4 *from);
void collect4_soa2aos(__global double4 *to, double4 value);

MNCL_BROADCAST(double)
MNCL_BROADCAST(long)
MNCL_BROADCAST(double2)
MNCL_BROADCAST(double3)
MNCL_BROADCAST(double4)
MNCL_BROADCAST(float2)

MNCL_SCALAR_SHIFTS(double)
MNCL_SCALAR_SHIFTS(float)
MNCL_SHIFTS(float2)

long get_global_id(uint dimension);
void reduce_add(__global double *to, double value);
void reduce_max(__global double *to, double value);

MNCL_BUILTIN double rsqrt(double value);
MNCL_BUILTIN double2 rsqrt(double2 value);
MNCL_BUILTIN double3 rsqrt(double3 value);
MNCL_BUILTIN double4 rsqrt(double4 value);
double mad(double factor, double other_factor, double term);
double sin(double value);
double cos(double value);
double floor(double value);

void nop(uint steps);
void emit_from(const __constant char *name, int pe, __global double *to, double value);

#define MNCL_MISSING                                                                               \
  __attribute__((unavailable("the maths library is mad, rsqrt, sin, cos and floor")))
MNCL_MISSING double fabs(double value);
MNCL_MISSING double sqrt(double value);
MNCL_MISSING double fmin(double first, double second);
MNCL_MISSING double fmax(double first, double second);
MNCL_MISSING double fma(double factor, double other_factor, double term);

/* Every reduction operator on every arithmetic type. */
#include "runtime/core/services.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Integer sums and products wrap around, as partial values may overflow where the total does not.
 */
#define INTEGER_OUTCOME(op, a, b)                                                                  \
  ((op) == ACC2MNCL_SUM       ? (uint64_t)(a) + (uint64_t)(b)                                      \
   : (op) == ACC2MNCL_PRODUCT ? (uint64_t)(a) * (uint64_t)(b)                                      \
   : (op) == ACC2MNCL_BIT_AND ? (uint64_t)((a) & (b))                                              \
   : (op) == ACC2MNCL_BIT_OR  ? (uint64_t)((a) | (b))                                              \
   : (op) == ACC2MNCL_BIT_XOR ? (uint64_t)((a) ^ (b))                                              \
                              : (uint64_t)ORDERED_OUTCOME(op, a, b))
#define REAL_OUTCOME(op, a, b)                                                                     \
  ((op) == ACC2MNCL_MIN || (op) == ACC2MNCL_MAX ? (isnan(a) ? (b) : ORDERED_OUTCOME(op, a, b))     \
                                                : COMPLEX_OUTCOME(op, a, b))
#define COMPLEX_OUTCOME(op, a, b)                                                                  \
  ((op) == ACC2MNCL_SUM       ? (a) + (b)                                                          \
   : (op) == ACC2MNCL_PRODUCT ? (a) * (b)                                                          \
                              : LOGICAL_OUTCOME(op, a, b))
#define ORDERED_OUTCOME(op, a, b)                                                                  \
  ((op) == ACC2MNCL_MIN   ? ((b) < (a) ? (b) : (a))                                                \
   : (op) == ACC2MNCL_MAX ? ((b) > (a) ? (b) : (a))                                                \
                          : LOGICAL_OUTCOME(op, a, b))
#define LOGICAL_OUTCOME(op, a, b) ((op) == ACC2MNCL_AND ? (a) && (b) : (a) || (b))

/* The tag, the type, how to combine, and the least and greatest values. */
#define ARITHMETIC_TYPES(X)                                                                        \
  X(BOOL, bool, INTEGER_OUTCOME, false, true)                                                      \
  X(INT8, int8_t, INTEGER_OUTCOME, INT8_MIN, INT8_MAX)                                             \
  X(UINT8, uint8_t, INTEGER_OUTCOME, 0, UINT8_MAX)                                                 \
  X(INT16, int16_t, INTEGER_OUTCOME, INT16_MIN, INT16_MAX)                                         \
  X(UINT16, uint16_t, INTEGER_OUTCOME, 0, UINT16_MAX)                                              \
  X(INT32, int32_t, INTEGER_OUTCOME, INT32_MIN, INT32_MAX)                                         \
  X(UINT32, uint32_t, INTEGER_OUTCOME, 0, UINT32_MAX)                                              \
  X(INT64, int64_t, INTEGER_OUTCOME, INT64_MIN, INT64_MAX)                                         \
  X(UINT64, uint64_t, INTEGER_OUTCOME, 0, UINT64_MAX)                                              \
  X(FLOAT, float, REAL_OUTCOME, -INFINITY, INFINITY)                                               \
  X(DOUBLE, double, REAL_OUTCOME, -INFINITY, INFINITY)                                             \
  X(LONG_DOUBLE, long double, REAL_OUTCOME, -INFINITY, INFINITY)                                   \
  X(FLOAT_COMPLEX, float _Complex, COMPLEX_OUTCOME, 0, 0)                                          \
  X(DOUBLE_COMPLEX, double _Complex, COMPLEX_OUTCOME, 0, 0)                                        \
  X(LONG_DOUBLE_COMPLEX, long double _Complex, COMPLEX_OUTCOME, 0, 0)

#define DEFINE_FUNCTIONS(tag, Number, OUTCOME, least, greatest)                                    \
  static void fill_##tag(acc2mncl_operator op, void *partial, long count) {                        \
    Number identity = op == ACC2MNCL_MAX       ? (Number)(least)                                   \
                      : op == ACC2MNCL_MIN     ? (Number)(greatest)                                \
                      : op == ACC2MNCL_BIT_AND ? (Number)-1                                        \
                                               : (op == ACC2MNCL_PRODUCT || op == ACC2MNCL_AND);   \
    for (long i = 0; i < count; i++)                                                               \
      ((Number *)partial)[i] = identity;                                                           \
  }                                                                                                \
  static void combine_##tag(acc2mncl_operator op, void *into, const void *from, long count) {      \
    for (long i = 0; i < count; i++) {                                                             \
      Number a = ((Number *)into)[i], b = ((const Number *)from)[i];                               \
      ((Number *)into)[i] = (Number)OUTCOME(op, a, b);                                             \
    }                                                                                              \
  }
ARITHMETIC_TYPES(DEFINE_FUNCTIONS)

#define LIST_FUNCTIONS(tag, ...) [ACC2MNCL_##tag] = {fill_##tag, combine_##tag},
static const struct {
  void (*fill)(acc2mncl_operator op, void *partial, long count);
  void (*combine)(acc2mncl_operator op, void *into, const void *from, long count);
} functions[] = {ARITHMETIC_TYPES(LIST_FUNCTIONS)};

void set_identity(const acc2mncl_result *result, void *partial) {
  if (result->op == ACC2MNCL_PICK)
    memset(partial, 0, result->count * result->element_bytes);
  else
    functions[result->type].fill(result->op, partial, result->count);
}

void combine(const acc2mncl_result *result, void *into, const void *from) {
  if (result->op == ACC2MNCL_PICK)
    combine_UINT8(ACC2MNCL_BIT_OR, into, from, result->count * result->element_bytes);
  else
    functions[result->type].combine(result->op, into, from, result->count);
}

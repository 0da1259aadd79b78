#include "runtime/mncore2/numbers.h"

#include <stdint.h>
#include <string.h>

static int64_t to_signed(double value) {
  return value >= 0x1p63 ? INT64_MAX : value > -0x1p63 ? (int64_t)value : INT64_MIN;
}

static uint64_t to_unsigned(double value) {
  return value >= 0x1p64 ? UINT64_MAX : value > 0 ? (uint64_t)value : 0;
}

/* The tag, the type in memory, and how a double becomes one. */
#define NUMBER_TYPES(X)                                                                            \
  X(BOOL, uint8_t, (_Bool))                                                                        \
  X(INT8, int8_t, to_signed)                                                                       \
  X(UINT8, uint8_t, to_signed)                                                                     \
  X(INT16, int16_t, to_signed)                                                                     \
  X(UINT16, uint16_t, to_signed)                                                                   \
  X(INT32, int32_t, to_signed)                                                                     \
  X(UINT32, uint32_t, to_signed)                                                                   \
  X(INT64, int64_t, to_signed)                                                                     \
  X(UINT64, uint64_t, to_unsigned)                                                                 \
  X(FLOAT, float, (float))                                                                         \
  X(DOUBLE, double, (double))

#define BYTES(tag, Number, convert) [ACC2MNCL_##tag] = sizeof(Number),

long number_bytes(acc2mncl_type type) {
  static const long bytes[] = {NUMBER_TYPES(BYTES)};
  return bytes[type];
}

#define LOAD(tag, Number, convert)                                                                 \
  case ACC2MNCL_##tag: {                                                                           \
    Number number;                                                                                 \
    memcpy(&number, address, sizeof number);                                                       \
    return (double)number;                                                                         \
  }

double load_number(acc2mncl_type type, const void *address) {
  switch (type) {
    NUMBER_TYPES(LOAD)
  default:
    return 0;
  }
}

#define STORE(tag, Number, convert)                                                                \
  case ACC2MNCL_##tag:                                                                             \
    memcpy(address, &(Number){(Number)convert(value)}, sizeof(Number));                            \
    break;

void store_number(acc2mncl_type type, void *address, double value) {
  switch (type) {
    NUMBER_TYPES(STORE)
  default:
    break;
  }
}

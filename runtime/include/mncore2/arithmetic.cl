/* What acc2mncl builds from MN-Core 2's documented builtins. Every number is held in a double: a
   float as its exact value, an integer as a whole number, and a mask as 0 or 1. */

#define MNCL_FUNCTION static inline __attribute__((always_inline)) double
#define MNCL_UNROLL _Pragma("unroll")

MNCL_FUNCTION magnitude(double x) {
  return x < 0.0 ? -x : x + 0.0;
}

MNCL_FUNCTION lesser(double x, double y) {
  return x < y ? x : y;
}

MNCL_FUNCTION greater(double x, double y) {
  return x > y ? x : y;
}

MNCL_FUNCTION within(double x, double least, double greatest) {
  return x < least ? 0.0 : x > greatest ? 0.0 : 1.0;
}

/* Veltkamp's splitting rounds to 24 bits; past the greatest float it overflows. */
MNCL_FUNCTION to_float(double x) {
  const double scaled = x * 536870913.0;
  return x * x < 0x1.fffffep255 ? scaled - (scaled - x) : x * 0x1p1023;
}

MNCL_FUNCTION round_up(double x) {
  return -floor(-x);
}

MNCL_FUNCTION toward_zero(double x) {
  return x < 0.0 ? round_up(x) : floor(x);
}

MNCL_FUNCTION round_away(double x) {
  const double whole = toward_zero(x), rest = x - whole;
  return rest >= 0.5 ? whole + 1.0 : rest <= -0.5 ? whole - 1.0 : whole;
}

/* `range` is a power of two. */
MNCL_FUNCTION wrap_unsigned(double x, double range) {
  return x - floor(x * (1.0 / range)) * range;
}

MNCL_FUNCTION wrap_signed(double x, double range) {
  const double low = wrap_unsigned(x, range);
  return low < 0.5 * range ? low : low - range;
}

/* Of two unsigned ints, in halves so that no product loses bits. */
MNCL_FUNCTION wrapped_product(double x, double y) {
  const double high = floor(y * 0x1p-16), low = y - high * 0x1p16;
  return wrap_unsigned(wrap_unsigned(x * high, 0x1p16) * 0x1p16 + x * low, 0x1p32);
}

/* The chip's division may be an ulp out, which the rest reveals. */
MNCL_FUNCTION quotient_of(double x, double y) {
  const double top = magnitude(x), bottom = magnitude(y);
  const double guess = floor(top / bottom), rest = top - guess * bottom;
  const double exact = rest < 0.0 ? guess - 1.0 : rest < bottom ? guess : guess + 1.0;
  return x * y < 0.0 ? -exact : exact;
}

MNCL_FUNCTION remainder_of(double x, double y) {
  return x - quotient_of(x, y) * y;
}

/* What is left of a negative number after its bits is -1. */
#define MNCL_COMMON_BITS(bits)                                                                     \
  MNCL_FUNCTION common_bits_##bits(double x, double y) {                                           \
    double common = 0.0, weight = 1.0;                                                             \
    MNCL_UNROLL for (int bit = 0; bit < bits; bit++) {                                             \
      const double x_half = floor(0.5 * x), y_half = floor(0.5 * y);                               \
      common += weight * (x - 2.0 * x_half) * (y - 2.0 * y_half);                                  \
      x = x_half, y = y_half, weight *= 2.0;                                                       \
    }                                                                                              \
    return common - weight * x * y;                                                                \
  }
MNCL_COMMON_BITS(32)
MNCL_COMMON_BITS(52)

/* For a whole n from -1023 to 1023. */
MNCL_FUNCTION power_of_two(double n) {
  double power = 1.0, factor = n < 0.0 ? 0.5 : 2.0, rest = magnitude(n);
  MNCL_UNROLL for (int bit = 0; bit < 10; bit++) {
    const double upper = floor(0.5 * rest);
    power = rest > 2.0 * upper ? power * factor : power;
    factor *= factor, rest = upper;
  }
  return power;
}

/* Newton's method, from the five bits that `rsqrt` gives. */
MNCL_FUNCTION square_root(double x) {
  double inverse = rsqrt(x);
  MNCL_UNROLL for (int step = 0; step < 4; step++) {
    inverse *= 1.5 - 0.5 * (x * inverse * inverse);
  }
  const double root = x * inverse, better = mad(mad(-root, root, x), 0.5 * inverse, root);
  return x == 2.0 * x ? x : better;
}

MNCL_FUNCTION tangent(double x) {
  return sin(x) / cos(x);
}

/* ln 2 in two parts, the first short enough for its multiples to be exact. */
#define MNCL_LN2_HIGH 0x1.62e42fee00000p-1
#define MNCL_LN2_LOW 0x1.a39ef35793c76p-33

MNCL_FUNCTION exponential(double x) {
  const double bounded = x > 800.0 ? 800.0 : x < -800.0 ? -800.0 : x;
  const double n = floor(bounded * 1.4426950408889634 + 0.5), first = floor(0.5 * n);
  const double rest = bounded - n * MNCL_LN2_HIGH - n * MNCL_LN2_LOW;
  double series = 1.0;
  MNCL_UNROLL for (int term = 13; term > 0; term--) {
    series = mad(series, rest * (1.0 / term), 1.0);
  }
  return series * power_of_two(first) * power_of_two(n - first);
}

/* For a positive, finite x: brought near 1 by powers of two, then the series of artanh. */
MNCL_FUNCTION logarithm(double x) {
  const double powers[10] = {0x1p512, 0x1p256, 0x1p128, 0x1p64, 0x1p32, 0x1p16, 256, 16, 4, 2};
  double n = 0.0, series = 0.0;
  MNCL_UNROLL for (int step = 0; step < 10; step++) {
    const double power = powers[step], high = 0.7071067811865476 * power;
    n += x > high ? (double)(512 >> step) : x < 1.0 / high ? -(double)(512 >> step) : 0.0;
    x *= x > high ? 1.0 / power : x < 1.0 / high ? power : 1.0;
  }
  const double ratio = (x - 1.0) / (x + 1.0);
  MNCL_UNROLL for (int term = 39; term > 0; term -= 2) {
    series = mad(series, ratio * ratio, 2.0 / term);
  }
  return n * MNCL_LN2_HIGH + (n * MNCL_LN2_LOW + series * ratio);
}

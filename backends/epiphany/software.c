/* Sizes come from the link maps of GCC 12.2 with newlib 3.3, rounded up. Cycles are modelled, and
   for the math library only by kind of function. */
#include "backends/epiphany/software.h"

/* Bytes of code that several routines use. */
static const int double_core = 820, double_addition = 1090, double_multiplication = 850,
                 long_division = 1890, long_remainder = 1810, double_comparison = 1150,
                 double_conversion = 920, double_division = 440, float_core = 500,
                 float_division = 330, unsigned_division = 720, double_reduction = 7890,
                 float_reduction = 6480;

#define DOUBLE_SUMS &double_core, &double_addition, &double_multiplication
#define ALL_DOUBLE DOUBLE_SUMS, &double_comparison, &double_conversion, &double_division
#define FLOAT_DIVISION &float_core, &float_division

#define ROUTINE(...)                                                                               \
  { __VA_ARGS__ }

/* A function of doubles and its partner for floats, with the bytes that each has to itself. */
#define SIMPLE(name, wide, narrow)                                                                 \
  ROUTINE(name, wide, 300, 200, {DOUBLE_SUMS, &double_comparison}),                                \
      ROUTINE(name "f", narrow, 50, 40, {0})
#define EXTREME(name)                                                                              \
  ROUTINE(name, 250, 150, 110, {&double_core, &double_comparison}),                                \
      ROUTINE(name "f", 200, 50, 30, {0})
#define SERIES(name, wide, narrow)                                                                 \
  ROUTINE(name, wide, 5000, 560, {ALL_DOUBLE}),                                                    \
      ROUTINE(name "f", narrow, 750, 220, {FLOAT_DIVISION})
#define TRIGONOMETRIC(name, wide, narrow)                                                          \
  ROUTINE(name, wide, 5000, 1080, {ALL_DOUBLE, &double_reduction}),                                \
      ROUTINE(name "f", narrow, 220, 540, {FLOAT_DIVISION, &float_reduction})

const SoftwareRoutine epiphany_software[] = {
    {"double addition", 0, 290, 110, {&double_core, &double_addition}},
    /* The compiler doubles a number by adding. */
    {"double multiplication", 0, 550, 150, {DOUBLE_SUMS}},
    {"double comparison", 0, 100, 90, {&double_core, &double_comparison}},
    {"conversion between integer and double", 0, 200, 120, {&double_core, &double_conversion}},
    {"conversion between float and double", 300, 150, 120, {&double_core, &float_core}},
    {"double division", 0, 1600, 80, {&double_core, &double_division}},
    {"float division", 0, 550, 60, {FLOAT_DIVISION}},
    {"integer division", 730, 85, 8, {0}},
    {"unsigned division", 0, 85, 8, {&unsigned_division}},
    {"64-bit multiplication", 160, 60, 8, {0}},
    /* The compiler takes the unsigned routine wherever it knows the signs. */
    {"64-bit division", 2250, 480, 16, {&unsigned_division, &long_division}},
    {"64-bit remainder", 2160, 480, 16, {&unsigned_division, &long_remainder}},
    {"unsigned 64-bit division", 260, 480, 16, {&unsigned_division, &long_division}},
    {"unsigned 64-bit remainder", 260, 480, 16, {&unsigned_division, &long_remainder}},
    {"64-bit conversion",
     900,
     900,
     190,
     {DOUBLE_SUMS, &double_comparison, &double_conversion, &float_core}},
    {"complex float multiplication", 880, 30, 16, {0}},
    {"complex float division", 1900, 1800, 110, {FLOAT_DIVISION}},
    {"complex double multiplication", 2390, 3000, 360, {ALL_DOUBLE}},
    {"complex double division", 3680, 7000, 280, {ALL_DOUBLE}},
    SIMPLE("ceil", 500, 400),
    SIMPLE("fdim", 400, 300),
    SIMPLE("floor", 500, 400),
    SIMPLE("fma", 50, 0),
    EXTREME("fmax"),
    EXTREME("fmin"),
    SIMPLE("ilogb", 150, 100),
    SIMPLE("isfinite", 0, 0),
    SIMPLE("isinf", 0, 0),
    SIMPLE("isnan", 0, 0),
    SIMPLE("ldexp", 800, 700),
    SIMPLE("nearbyint", 600, 450),
    SIMPLE("nextafter", 650, 350),
    SIMPLE("rint", 550, 450),
    SIMPLE("round", 300, 200),
    SIMPLE("scalbn", 550, 500),
    SIMPLE("trunc", 200, 100),
    SERIES("acos", 2500, 1600),
    SERIES("acosh", 5250, 3300),
    SERIES("asin", 2450, 1600),
    SERIES("asinh", 5100, 3300),
    SERIES("atan", 1400, 1000),
    SERIES("atan2", 2150, 1650),
    SERIES("atanh", 3250, 2000),
    SERIES("cbrt", 1500, 1250),
    SERIES("cosh", 4650, 3050),
    SERIES("erf", 6300, 4300),
    SERIES("erfc", 6300, 4300),
    SERIES("exp", 1650, 1050),
    SERIES("exp2", 6750, 4150),
    SERIES("exp10", 6750, 4150),
    SERIES("expm1", 2450, 1550),
    SERIES("fmod", 1600, 850),
    SERIES("hypot", 1850, 1250),
    SERIES("lgamma", 8150, 5000),
    SERIES("llrint", 800, 4600),
    SERIES("llround", 600, 4500),
    SERIES("log", 1800, 1150),
    SERIES("log10", 2250, 1500),
    SERIES("log1p", 2400, 1300),
    SERIES("log2", 1850, 1200),
    SERIES("logb", 350, 200),
    SERIES("lrint", 800, 4600),
    SERIES("lround", 600, 4500),
    SERIES("pow", 6700, 4100),
    SERIES("remainder", 2300, 1350),
    SERIES("sinh", 4750, 3250),
    SERIES("sqrt", 900, 550),
    SERIES("tanh", 2950, 2050),
    SERIES("tgamma", 11200, 11700),
    SERIES("cabs", 2000, 1350),
    SERIES("cacos", 11000, 6900),
    SERIES("carg", 2150, 1750),
    SERIES("casin", 10750, 6750),
    SERIES("catan", 11900, 12100),
    SERIES("clog", 6050, 4200),
    SERIES("csqrt", 3450, 2400),
    TRIGONOMETRIC("cos", 300, 300),
    TRIGONOMETRIC("sin", 300, 300),
    TRIGONOMETRIC("tan", 1500, 1050),
    TRIGONOMETRIC("ccos", 8150, 9600),
    TRIGONOMETRIC("ccosh", 6300, 4600),
    TRIGONOMETRIC("cexp", 2400, 1750),
    TRIGONOMETRIC("cpow", 14000, 9250),
    TRIGONOMETRIC("csin", 8150, 9600),
    TRIGONOMETRIC("csinh", 6300, 4600),
    TRIGONOMETRIC("ctan", 8400, 9900),
    TRIGONOMETRIC("ctanh", 6350, 4700),
    {0},
};

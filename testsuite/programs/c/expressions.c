/* C's expressions, types and initialisers inside regions.
   targets: cpu
   flags: -Wall -Wextra -Werror */
#include <assert.h>
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 12, CASES = 17 };
enum colour { RED, GREEN = 5, BLUE };

#define LARGER(a, b)                                                                               \
  ({                                                                                               \
    __typeof__(a) first = (a), second = (b);                                                       \
    first > second ? first : second;                                                               \
  })

typedef struct {
  double x, y;
} Point;

struct shape {
  char tag;
  Point corners[2];
  union {
    int whole;
    unsigned char bytes[4];
  };
  unsigned low : 3, : 2, high : 5;
  void (*unused)(void);
};

#pragma pack(push, 1)
struct packed {
  char tag;
  int value;
};
#pragma pack(pop)

static const int offsets[2][3] = {{1, 2, 3}, [1][2] = 9};
static double weights[] = {0.5, 1.0 / 3, [4] = 2};
static const Point origin = {.y = 4, .x = 3};
static const int twice_n = 2 * N;

static Point mirrored(Point point) {
  return (Point){.x = point.y, .y = point.x};
}

int main(void) {
  static double out[CASES][N];
  struct shape shapes[N];
  struct packed packs[N];
  for (int i = 0; i < N; i++) {
    shapes[i] = (struct shape){'s', {{i, 1}, {2, -i}}, {.whole = 258 * i}, i % 8, i, NULL};
    packs[i] = (struct packed){'p', 1000 * i};
  }
  register int kept = 3;
  kept++;

#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    assert(i < N);
    const struct shape *shape = &shapes[i];
    Point points[3] = {[1].y = i, {7, 8}};
    char word[] = "a\"b\\\n";
    int k = i;
    out[0][i] = shape->corners[1].y + shape->whole + shape->bytes[1] + shape->low * shape->high;
    out[1][i] = packs[i].value + packs[i].tag;
    out[2][i] = offsets[i % 2][i % 3] + weights[i % 5] + origin.x + twice_n;
    out[3][i] = points[0].x + points[1].y + points[2].y + mirrored(points[2]).x;
    out[4][i] = word[i % sizeof word] + '\n' + BLUE;
    out[5][i] = LARGER(i * 2, 9) + LARGER(1.5, (double)i);
    out[6][i] = (uint8_t)(i * 77) + (int8_t)(i * 77) + (bool)i + (-i >> 1) + (i - 6u > 3);
    out[7][i] = (double)((0x80000000u + i) % 7) + (double)((1ull << 40) % (i + 1));
    out[8][i] = (k++, k *= 2, k ^= 5, -k) + +i + ~i + !i;
    out[9][i] = *(&weights[0] + i % 5) + (i % 3)[offsets[0]];
    out[10][i] = sizeof(struct shape) + offsetof(struct shape, corners) + _Alignof(Point) + kept;
    out[11][i] = creal((i + 2.0 * I) * conj(1 + I)) + cimag(__builtin_complex(1.0, (double)i));
    out[12][i] = !!isnan(i ? 1.0 : NAN) + 2 * !!isinf(i == 1 ? INFINITY : 1.0f) +
                 4 * !!signbit(2.0 - i) + 8 * !!isfinite(i == 2 ? HUGE_VAL : 0.0);
    out[13][i] = fmin(DBL_MAX, i) + FLT_EPSILON + 0x1.8p1 + 1e-3f + fabsf(-1.f * i);
    out[14][i] = _Generic(i, int : i + 1, default : 0.5) + __builtin_expect(i > 3, 0);
    out[15][i] = *(i % 2 ? &shape->corners[0].x : &shape->corners[1].x);
    union bits {
      float real;
      unsigned whole;
    } pun = {.whole = 0x3f800000 + (i << 20)};
    out[16][i] = pun.real + (i % 3 ?: 7);
  }

  for (int row = 0; row < CASES; row++)
    for (int i = 0; i < N; i++)
      printf("%.10g%c", out[row][i], i + 1 < N ? ' ' : '\n');
}

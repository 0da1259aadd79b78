/* Integers and floats are held in doubles, and must come out bit for bit as C has them.
   targets: mncore2 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#define EIGHT(terms) terms terms terms terms terms terms terms terms

enum { N = 3000 };
static unsigned words[N], mixed[N];
static int signed_words[N], outcomes[N];
static short shorts[N];
static unsigned char bytes[N];
static long longs[N];
static float singles[N];
static double doubles[N], reals[N];

static void digest(const void *data, size_t size) {
  unsigned long hash = 0;
  for (size_t index = 0; index < size; index++)
    hash = hash * 1000003 + ((const unsigned char *)data)[index];
  printf("%lu\n", hash);
}

static void integers(int divisor) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    unsigned x = words[i] * 2654435761U + 12345;
    x ^= x >> 15;
    mixed[i] = ((x | words[i] << i % 32) & ~(x >> (i & 7))) - x / 7 + x % 1000 - -words[i];
  }
  digest(mixed, sizeof mixed);
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int x = signed_words[i] / 4, y = i % 2 ? i + 1 : -i - 1;
    outcomes[i] = x / y + x % y + (x >> 3) + (x & y) + (x ^ ~y) % divisor + (x & 255) + !(x < y);
    shorts[i] = (short)(x + shorts[i]);
    bytes[i] += x;
    longs[i] = (long)x * 1000003 + (longs[i] | 4096L << 20) / y + (long)(x * 0.37);
  }
  digest(outcomes, sizeof outcomes);
  digest(shorts, sizeof shorts);
  digest(bytes, sizeof bytes);
  digest(longs, sizeof longs);
}

static void floats(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    /* Sums that fall halfway between two floats, and products that overflow. */
    float tie = 16777216.0F + (float)i, huge = singles[i] * 1e30F * (float)(i % 3) * 1e7F;
    singles[i] = huge > 3e38F ? tie : sqrtf(singles[i]) / 3 + (float)signed_words[i] / tie;
    reals[i] = (float)doubles[i] + (double)(i % 5 * -(i % 2));
  }
  digest(singles, sizeof singles);
  digest(reals, sizeof reals);
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    float x = singles[i];
    singles[i] = EIGHT(EIGHT(EIGHT(x +))) 1;
  }
  digest(singles, sizeof singles);
}

static void library(void) {
  double sums[7] = {0};
#pragma acc parallel loop reduction(+ : sums)
  for (int i = 0; i < N; i++) {
    double x = doubles[i], small = x / 500;
    sums[0] += (int)sqrt((double)i * i) == i;
    sums[1] += floor(x) + ceil(x) * 3 + trunc(x) * 5 + round(i * 0.5 - 700) * 7;
    sums[2] += fabs(x) + fmin(x, 3) + fmax(x, -2) * 2;
    sums[3] += log(exp(small) * 1e-20) + log(1 + fabs(x));
    sums[4] += exp(small) + exp(-1000.0 - i);
    sums[5] += sin(x) * cos(small) + 2;
    sums[6] += pow(small, 3) + pow(1 + fabs(x), -1.5);
  }
  for (int k = 0; k < 7; k++)
    printf("%.13e\n", sums[k]);
}

static void reductions(void) {
  int least = 1 << 30, all = 1, any = 0;
  unsigned parity = 0, common = ~0U, wrapping = 0;
  long total = 0, greatest = -1;
  double product = 1;
#pragma acc parallel loop reduction(min : least) reduction(&& : all) reduction(|| : any)           \
    reduction(^ : parity) reduction(& : common) reduction(+ : wrapping, total)                     \
    reduction(max : greatest) reduction(* : product)
  for (int i = 0; i < N; i++) {
    least = signed_words[i] < least ? signed_words[i] : least;
    all = all && words[i] != words[7];
    any = any || i == N - 1;
    parity ^= words[i];
    common &= words[i] | 0x80000101U;
    wrapping += words[i];
    total += longs[i];
    greatest = longs[i] > greatest ? longs[i] : greatest;
    product *= 1 + doubles[i] * 1e-5;
  }
  printf("%d %d %d %u %u %u\n", least, all, any, parity, common, wrapping);
  printf("%ld %ld %.12e\n", total, greatest, product);
}

int main(void) {
  unsigned state = 1;
  for (int i = 0; i < N; i++) {
    words[i] = state = state * 1664525 + 1013904223;
    memcpy(&signed_words[i], &state, sizeof state);
    longs[i] = state;
    doubles[i] = signed_words[i] / 1e6;
    singles[i] = (float)(state % 10000) / 7;
  }
  integers(-13);
  floats();
  library();
  reductions();
}

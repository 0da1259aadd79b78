/* Directives meet macros, headers and conditionals.
   targets: cpu
   flags: -DSTEP=3 -Wall -Wextra -Werror */
#include "parts/kernel.h"

#include "parts/kernel.h"
#include <stdio.h>

#ifndef STEP
#define STEP 2
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PRAGMA(text) _Pragma(#text)
#define FOR_ALL(i, array) PRAGMA(acc parallel loop copy(array)) for (int i = 0; i < SIZE; i++)
#define RANGE 0 : SIZE
#define HALF SIZE / 2
// NOLINTEND(bugprone-macro-parentheses)
#define BOTH values, others
#define CLAUSES gang vector
#define L1 1
#define width 2

static struct { int total; } shared;
#define total shared.total

static int values[SIZE], others[SIZE];

static void report(void) {
  for (int i = 0; i < SIZE; i++)
    total += values[i] * (i + 1) + others[i];
  printf("%d\n", total);
}

int main(void) {
  add_index(values);
  FOR_ALL(i, values) values[i] += STEP;
  report();

  // clang-format off
  total++; _Pragma("acc parallel loop") for (int i = 0; i < SIZE; i++) others[i] = i; total++;
  #  pragma   acc parallel loop /* a comment
     over two lines */ CLAUSES copy(values[RANGE]) \
     L1(values[2]) // and another
  for (int i = 0; i < SIZE; i++) { values[i] *= L1 + width; } report();
  // clang-format on

#if STEP == 1
#error "this group is dead"
#elif defined(_OPENACC)
#pragma acc parallel loop copy(BOTH)
#else
#endif
  for (int i = 0; i < SIZE; i++) {
#define OFFSET 100
#ifdef OFFSET
    values[i] += others[i] + OFFSET;
#else
    values[i] = 0;
#endif
  }
  total += OFFSET;
  report();

#pragma push_macro("SIZE")
#undef SIZE
#define SIZE 2
#pragma pop_macro("SIZE")
#pragma acc data copy(values [HALF:])
#pragma acc parallel loop present(values [HALF:HALF])
  for (int i = HALF; i < SIZE; i++)
    values[i] = -values[i];
  report();
  printf("line %d\n", __LINE__);
}

/* Calls that only the host can make still give the serial result.
   targets: cpu mncore
   may run on the host: all
   compiler says: so the host runs 'next_ticket'
   flags: -Wall -Wextra -Werror */
#include <math.h>
#include <stdio.h>

enum { N = 6 };

static int next_ticket(void) {
  static int count;
  return ++count;
}

#pragma acc routine seq
int opaque(int value) {
  __asm__("" : "+r"(value));
  return value;
}

static double halved(double x) {
  return x / 2;
}

static void store(double *place, float value) {
  *place += value;
}

static void apply(double *values, double function(double), void (*finish)(double *, float)) {
#pragma acc parallel loop copy(values [0:N])
  for (int i = 0; i < N; i++) {
    double (*chosen)(double) = i % 2 ? function : &halved;
    (*finish)(&values[i], chosen(values[i]));
  }
}

int main(void) {
  double values[N];
#pragma acc serial
  for (int i = 0; i < N; i++)
    values[i] = next_ticket() * opaque(i);
  apply(values, sqrt, store);
  for (int i = 0; i < N; i++)
    printf("%g\n", values[i]);
}

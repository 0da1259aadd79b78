#include <math.h>

double scale[1];
#pragma acc declare create(scale)

#pragma acc routine seq
double local(double x) {
  return sqrt(x) + 1;
}

#pragma acc routine seq
double scaled(double x) {
  return x * scale[0];
}

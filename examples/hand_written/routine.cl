/* The device's version of smooth_step in routine.c. */
#include "mncl.h"

double smooth_step_on_pe(double x) {
  double t = fmin(fmax(x, 0.0), 1.0);
  return t * t * (3 - 2 * t);
}

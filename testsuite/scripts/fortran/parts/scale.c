/* Works on data that the Fortran program has put on the device. */
#pragma acc routine seq
double cubed(double x) {
  return x * x * x;
}

void scale(int count, double *values) {
#pragma acc parallel loop present(values [0:count])
  for (int i = 0; i < count; i++)
    values[i] *= i;
}

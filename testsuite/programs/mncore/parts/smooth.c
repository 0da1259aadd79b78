void smooth(int rows, int columns, double *out, const double *in) {
#pragma acc parallel loop collapse(2) present(out[:rows * columns], in[:rows * columns])
  for (int i = 2; i < rows - 2; i++)
    for (int j = 0; j < columns; j++)
      out[i * columns + j] = (in[(i - 2) * columns + j] + in[(i + 2) * columns + j]) / 2;
}

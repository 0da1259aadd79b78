void shift(int count, float *restrict to, const float *restrict from) {
#pragma acc parallel loop present(to[:count], from[:count])
  for (int i = 1; i < count; i++)
    to[i] = from[i - 1] + from[i];
}

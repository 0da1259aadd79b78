/* A `loop` outside any compute construct offloads nothing, which is worth a warning. */
void f(float *a, int n) {
#pragma acc loop
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

/* Directives where they cannot stand. */
int n;
#pragma acc update device(n)

void f(void) {
  if (n > 0)
#pragma acc update self(n)
    n++;
  {
#pragma acc parallel
  }
}

void g(void) {
#pragma acc data copy(n)
  int k = 1;
  n += k;
}

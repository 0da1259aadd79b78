/* Each error points at the user's own line and column, through macros and continuations. */
#define N 100
#define CLAUSES gang vectr

void f(float *a) {
  // clang-format off
#pragma acc parallel   loop copy(a[0:N]) \
            colapse(1)
  for (int i = 0; i < N; i++) a[i] = 0;
#pragma acc parallel loop /* tuned */ CLAUSES
  for (int i = 0; i < N; i++) a[i] = 0;
#pragma acc enter data copyin(a[:N]) ¥
#pragma acc updte self(a[:N])
  _Pragma("acc exit data copyin(a)")
  // clang-format on
}

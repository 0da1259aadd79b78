/* One element per MN-Core PE; unstructured data directives.
   stats on mncore: bytes.load == 2 * 8192 * 8 and bytes.store == 8192 * 8 */
#include <stdio.h>
#define N 8192

int main(void) {
  double sum[N], x[N], y[N];
  for (int i = 0; i < N; i++) {
    sum[i] = 0;
    x[i] = i * 0.5;
    y[i] = 3 - i % 7;
  }

#pragma acc enter data copyin(sum[:N], x[:N], y[:N])
#pragma acc parallel loop gang present(sum[:N], x[:N], y[:N])
  for (int i = 0; i < N; i++)
    sum[i] = x[i] + y[i];
#pragma acc exit data copyout(sum[:N], x[:N], y[:N])

  double check = 0;
  for (int i = 0; i < N; i++)
    check += sum[i] * (i % 13 + 1);
  printf("%.12e\n", check);
}

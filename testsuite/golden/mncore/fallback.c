/* run: --target=mncore
   run: --require-offload */
enum { N = 100000 };
static int start[N + 1], place[N];
static double x[N], y[N];

void gather_and_scatter(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int e = start[i]; e < start[i + 1]; e++)
      y[i] += e;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    y[i] = x[place[i]];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    x[place[i]] = y[i];
}

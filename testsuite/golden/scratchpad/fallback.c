/* run: --target=epiphany
   run: --target=mppa-bostan --require-offload */
typedef struct {
  const char *name;
  int count;
} Entry;

static Entry entries[100];
static long double wide[100];
static const float table[10000] = {1, 2, 3};

void too_much(float *out, const int *widths) {
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    entries[i].count++;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    wide[i] *= 2;
#pragma acc parallel loop copy(out[:100]) copyin(widths[:100])
  for (int i = 0; i < 100; i++) {
    float scratch[3000] = {0};
    scratch[widths[i]] = table[widths[i]];
    out[i] = scratch[i];
  }
}

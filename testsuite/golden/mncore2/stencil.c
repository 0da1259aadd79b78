/* run: --target=mncore2 --info
   show: *.cl *.param *_device.c */
float a[128][256], b[128][256];

float sweep(float weight) {
  float sum = 0;
#pragma acc parallel loop collapse(2) reduction(+ : sum)
  for (int i = 1; i < 128; i++)
    for (int j = 0; j < 255; j++) {
      b[i][j] = weight * a[i - 1][j + 1];
      sum += b[i][j];
    }
  return sum;
}

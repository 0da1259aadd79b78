/* run: --target=mncore
   run: --target=cpu --info */
double a[64][64];

void enter(void) {
#pragma acc enter data copyin(a) L2(a[4][8]) pe(a[2][2])
}

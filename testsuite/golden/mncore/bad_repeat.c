/* run: --target=mncore */
double a[64][64];

void enter(void) {
#pragma acc enter data copyin(a) mab(a[2][2]) mab(a[4][4])
}

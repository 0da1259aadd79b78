/* What a program can observe of its gangs, which a serial build does not have.
   prints: 146 40 17 8 */
#include <stdio.h>

int main(void) {
  int assigned = 123, counted = 0, largest = 17, arrivals = 0, own = 1;
#pragma acc parallel num_gangs(1) reduction(+ : assigned)
  assigned = 23;
#pragma acc parallel num_gangs(20) reduction(+ : counted) firstprivate(own)
  counted += ++own;
#pragma acc parallel num_gangs(3) reduction(max : largest)
  largest = 5;
#pragma acc parallel num_gangs(8) copy(arrivals)
  {
#pragma acc atomic
    arrivals++;
  }
  printf("%d %d %d %d\n", assigned, counted, largest, arrivals);
}

/* Private and reduced arrays whose lengths are known only at run time.
   targets: mncore */
#include "../passes/parts/checksum.h"

static void columns(int count, long depth, double *field, double *profile) {
#pragma acc parallel loop copy(field[:count * depth]) reduction(+ : profile[:depth])
  for (int column = 0; column < count; column++) {
    double above[depth + 1];
    above[0] = column;
    for (int level = 0; level < depth; level++)
      above[level + 1] = above[level] + field[column * depth + level];
    for (int level = 0; level < depth; level++) {
      field[column * depth + level] = above[depth - level];
      profile[level] += above[level];
    }
  }
}

int main(void) {
  for (int depth = 5; depth < 40; depth += 30) {
    double *field = filled(90L * depth), *profile = filled(depth);
    columns(90, depth, field, profile);
    show(field, 90L * depth);
    show(profile, depth);
    free(field);
    free(profile);
  }
}

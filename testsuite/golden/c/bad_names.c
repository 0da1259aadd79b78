/* Expressions in directives are typed in their own scope. */
struct grid {
  float *cells;
};

float f(struct grid *grid, int n) {
#pragma acc enter data copyin(grid->cells [0:n], grid->cell [0:n])
#pragma acc update self(grid->cells [0:count]) if (ready)
  return grid->cells[n];
}

void scale(int n, double *a, double factor);

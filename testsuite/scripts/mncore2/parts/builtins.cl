/* Kernels for builtins_host.c. Slots: 8 and 16; 24 and 32; and so on, then 88 for &in[8]. */
persistent double held[2];

__kernel void shifts(__global double *in, __global double *out) {
  double x = distribute(in);
  held[1] = x;
  collect4(out, (double4)(load_neighbor(in, -1), get_eoshift_periodic(x, +1, 2, 4),
                          get_eoshift_boundary(x, -1, 5, 12, -x),
                          get_hypercube_neighbor(x, get_global_id(0), 10)));
}

__kernel void streams(__global double *in, __global double *out) {
  double first = broadcast(in), second = broadcast(in), later = broadcast(&in[8]);
  collect4(out, (double4)(second - first + later, held[1], held[0], rsqrt(distribute(in) + 1)));
}

__kernel void records(__global double4 *in, __global double *out) {
  collect(out, distribute4_aos2soa(in).y);
}

__kernel void halves(__global float2 *in, __global float2 *out) {
  float2 pair = distribute(in);
  collect(out, (float2)(pair.y + 1, pair.x * 0.1f));
}

__kernel void sums(__global double *in, __global double *out) {
  reduce_add(out, distribute(in));
}

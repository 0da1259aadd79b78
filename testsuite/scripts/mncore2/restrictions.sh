#!/bin/bash
# Each restriction of the dialect's reference refuses a kernel that breaks it.

cat >k.param <<'END'
((:version :0.1) (:reserved_wait_tag #x3f) ; in and out
 (:slot 8 :place :pdm0 :addr 0) (:slot 16 :place :pdm0 :addr 16384)
 (:identify 0 :place :pdm0 :addr 32768) (:boundary_flags bf0 :place :pdm0 :addr 36864)
 (:buffer nbuf0 :place :pdm0 :addr 40960 :buf_size 4160))
END
unroll='_Pragma("unroll")'

# kernel BODY [FILE_SCOPE]
kernel() {
  cat >k.cl <<END
${2:-}
__kernel void k(__global double *in, __global double *out, double scalar) {
  long id = get_global_id(0);
  double x = distribute(in);
  $1;
  collect(out, x);
}
END
}

# refuses MESSAGE BODY [FILE_SCOPE]
refuses() {
  kernel "${@:2}"
  fails_with "$1" mncl2-check k.cl k.param -o k.idma.dat
  [[ ! -e k.idma.dat ]]
}

accepts() {
  kernel "$@"
  mncl2-check k.cl k.param
}

# refuses_param MESSAGE SED_SCRIPT
refuses_param() {
  sed "$2" k.param >changed.param
  fails_with "$1" mncl2-check k.cl changed.param
}

# keeps_live TYPE COUNT FIRST [MORE]: a body with that many values live at once.
keeps_live() {
  echo "$1 v[$2], sum = $3; $unroll for (int i = 0; i < $2; i++) v[i] = $3 + i; ${4:-}
    $unroll for (int i = 0; i < $2; i++) sum += v[i]; x = sum"
}

refuses "k.cl:5:7: error: __global memory cannot be indexed" 'x = in[1]'
refuses "cannot be indexed or dereferenced" '*out = x'
refuses "with no offset" 'x = distribute(in + 1)'
refuses "with no offset" 'collect(&out[64], x)'
refuses "must be a constant" 'x = broadcast(&in[id])'
refuses "(:slot 32 ...)" 'x = broadcast(&in[2])'
refuses "scalar argument cannot be used" 'x += scalar'

refuses "under '#pragma unroll'" 'for (int i = 0; i < 2; i++) x += 1'
refuses "trips must be a constant" "$unroll for (long i = 0; i != id; i++) x += 1"
refuses "cannot cut a loop short" "$unroll for (int i = 0; i < 2; i++) if (x > 0) break"
refuses "too long to unroll" "$unroll for (int i = 0; i < 20000; i++) x += 1"
refuses "cannot be recursive" 'x = f(x)' 'double f(double x) { return x > 0 ? f(x - 1) : x; }'

refuses "under a run-time condition" 'if (x > 0) x = get_neighbor(x, 1)'
refuses "under a run-time condition" 'if (x > 0) x = get_eoshift(x, 1, 0, 5)'
refuses "under a run-time condition" 'if (x > 0) x = get_hypercube_neighbor(x, id, 0)'
refuses "under a run-time condition" 'if (x > 0) emit_from("x", 0, out, x)'
refuses "from -1 to 1" 'x = get_neighbor(x, 2)'
refuses "must follow a plain 'distribute'" 'x = load_neighbor(out, 1)'
refuses "must be -1 or +1" 'x = get_eoshift(x, 0, 0, 5)'
refuses "from 0 to 5" 'x = get_eoshift(x, 1, 6, 12)'
refuses "from 4 to 12" 'x = get_eoshift(x, 1, 3, 3)'
refuses "from 0 to 11" 'x = get_hypercube_neighbor(x, id, 12)'
refuses "from 0 to 65535" 'nop(65536)'
refuses "from 0 to 4095" 'emit_from("x", 4096, out, x)'

refuses "comparison cannot be used as a value" 'int flag = x > 0'
refuses "comparison cannot be used as a value" 'x *= id == 3'
for operator in '*' / % '<' '>='; do
  refuses "long has no '$operator'" "if (id $operator 3) x = 0"
done
refuses "cannot be joined" 'if (id == 0 || id == 31) x = 0'
refuses "only floating-point values can be chosen" 'id = x > 0 ? id : 0'
refuses "no conversion from double to long" 'id = x'
refuses "longs are live at once" "$(keeps_live long 33 id)"
for call in 'fabs(x)' 'sqrt(x)' 'fmin(x, x)' 'fmax(x, x)' 'fma(x, x, x)'; do
  refuses "the maths library is" "x = $call"
done
refuses "'exp' is neither a builtin" 'x = exp(x)' 'double exp(double);'
refuses "no matching function" 'x = get_eoshift((float8)1, 1, 0, 5).x'
accepts 'const double2 v = (double2)(x, 1).yx; double2 w = v.yx; w.yx = w + v; x = (w + v).yx.y'
refuses "outside macros" 'double2 v = x; v = SWAPPED(v)' '#define SWAPPED(v) (v).yx'
refuses "vectors have no '<'" 'float2 v = 1; v = v < v ? v : -v'

refuses "address of a variable" 'double *p = &x'
refuses "index must be a constant" 'double t[2] = {1, 2}; x = t[id & 1]'
accepts "$(keeps_live double 600 x)"
refuses "in a kernel that has an 'if'" "$(keeps_live double 600 x 'if (x > 0) sum = 0;')"
refuses "there is room for 4607" "$(keeps_live double 4700 x)"

accepts 'a[2046] = b[2047] = c.w = x' 'persistent double a[2047], b[2048]; persistent double4 c;'
refuses "only a variable at file scope" 'persistent double p'
refuses "must be persistent or constant" '' 'double p;'
for declaration in 'long p' 'float2 p' 'double p[2][2]' 'double4 p[2]'; do
  refuses "a persistent variable is" '' "persistent $declaration;"
done
refuses "cannot be initialised" '' 'persistent double p = 1;'
refuses "address of a variable" 'x = broadcast(&p)' 'persistent double p;'
refuses "index must be a constant" 'x = p[id]' 'persistent double p[4];'
refuses "outside the array" 'x = p[4]' 'persistent double p[4];'
refuses "no room for 'p'" '' 'persistent double p[2049];'
refuses "no room for 'b'" '' 'persistent double a[2048], b[2048];'

accepts 'x = get_eoshift(get_neighbor(x, 1), -1, 5, 12)'
refuses_param "must start with" 's/(:version :0.1)//'
refuses_param "no :reserved_wait_tag" 's/(:reserved_wait_tag #x3f)//'
refuses_param "uses a reserved tag" 's/:addr 0)/:addr 0 :send_wait_tag #x3f)/'
refuses_param "from 1 to 63" 's/:addr 0)/:addr 0 :send_wait_tag 64)/'
refuses_param "from 0 to 8191" 's/:slot 16/:slot 8192/'
refuses_param "given twice" 's/:slot 16/:slot 8/'
refuses_param "(:slot 16 ...)" 's/:slot 16/:slot 40/'
refuses_param "not aligned" 's/:addr 16384/:addr 16400/'
refuses_param "past the end of the PDM" 's/:addr 16384/:addr 524224/'
refuses_param "(:identify 0 ...)" 's/:identify 0/:identify 1/'
refuses_param "(:boundary_flags ...)" 's/(:boundary_flags[^)]*)//'
refuses_param ":buffer of 4160 words" 's/4160/576/'
refuses_param "brackets" 's/4160))/4160)/'

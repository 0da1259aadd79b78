! Array assignments, where, forall and the array intrinsics, with Fortran's order of evaluation.
program array_syntax
  implicit none
  integer, parameter :: n = 24, m = 18
  real(8), parameter :: taps(-1:1) = [0.25d0, 0.5d0, 0.125d0]
  real(8) :: a(n, m), b(0:n - 1, m), t(m, n), c(n, n), v(n), w(m), total, largest
  integer :: i, j, hits, order(n), place(2)
  logical :: all_small, any_large
  a = reshape([(mod(i * i, 19) - 7, i = 1, n * m)], [n, m])
  order = [(mod(i * 5, n) + 1, i = 1, n)]

  !$acc data copy(a) copyout(b)
  !$acc kernels
  b = 2 * a + 1
  a(2:n, :) = a(1:n - 1, :) + b(1:, :)
  a(:, m:1:-1) = a
  a(1, :) = a(n, :)
  b(::2, 3) = b(1::2, 4)
  a = a / a(3, 3)
  !$acc end kernels
  !$acc parallel
  where (a > 0)
    a = -a
    b = sqrt(-a)
  elsewhere (a < -0.5d0)
    b = b + 1
    where (b > 3) a = 7
  elsewhere
    b = 0
  end where
  where (b(1:, :) > 1) b(:n - 2, :) = b(1:, :)
  !$acc end parallel
  !$acc end data
  call show('assignments', [a, b])

  !$acc kernels
  total = sum(a * b, mask=a < 0) + product(1 + a(:, 2) / 100) + dot_product(a(:, 1), b(:, 2))
  largest = maxval(abs(a - b)) - minval(b, b > 1) + norm2(a)
  hits = count(a > b)
  all_small = all(a < 100)
  any_large = any(b > 1000)
  v = sum(a, dim=2)
  w = maxval(b, 1)
  !$acc end kernels
  print '(2es24.14, i6, 2l2)', total, largest, hits, all_small, any_large
  call show('reductions', [v, w])

  !$acc kernels
  t = transpose(a)
  c = matmul(a, t) + spread(v, 1, n)
  w = matmul(v, b)
  b = cshift(a, 1, 1) - cshift(a, -1, dim=2) + eoshift(a, 2, 0.5d0)
  v = v(order)
  !$acc end kernels
  call show('rearranged', [t, c, w, b, v])

  !$acc kernels
  forall (i = 2:n - 1, j = 1:m, mod(i + j, 3) > 0) a(i, j) = a(i - 1, j) - a(i + 1, j)
  v = [(i * 0.5d0, i = 1, n)]
  !$acc end kernels
  !$acc parallel loop collapse(2)
  do j = 1, m
    do i = 2, n - 1
      b(i, j) = sum(taps * a(i - 1:i + 1, j))
    end do
  end do
  !$acc parallel loop
  do j = 1, m
    w(j) = maxloc(a(:, j), 1) + sum(minloc(b(:, j)))
  end do
  !$acc serial copyout(place)
  place = maxloc(a)
  !$acc end serial
  call show('inside loops', [a, b, v, w, dble(place)])
contains
  include 'parts/digest.inc'
end program

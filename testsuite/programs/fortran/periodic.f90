! Wrapped subscripts become halos, though the arrays' lower bounds are known only at run time.
! stats on mncore: bytes.halo > 0
program periodic
  implicit none
  integer, parameter :: n = 256, m = 192
  real(8), allocatable :: a(:, :), b(:, :), ring(:), next(:)
  integer :: i, j, right, below
  allocate(a(n, m), b(n, m))
  a = reshape([(mod(i, 13), i = 1, n * m)], [n, m])
  !$acc data copy(a) create(b)
  !$acc parallel loop collapse(2)
  do j = 1, m
    do i = 1, n
      b(i, j) = a(mod(i, n) + 1, j) + 2 * a(i, modulo(j - 2, m) + 1)
    end do
  end do
  !$acc parallel loop collapse(2)
  do j = 1, m
    do i = 1, n
      right = i + 1
      if (right > n) right = 1
      below = merge(m, j - 1, j == 1)
      a(i, j) = b(right, j) - 3 * b(i, below)
    end do
  end do
  !$acc kernels
  b = cshift(a, 1, 1) + 2 * cshift(a, -1, 2)
  a = b
  !$acc end kernels
  !$acc end data
  call show('torus', [a])

  ! These start elsewhere than their loop.
  allocate(ring(-1:40), next(-2:40))
  ring = [(i * i, i = 1, 42)]
  next = 0
  !$acc parallel loop
  do i = 1, 40
    next(i) = ring(mod(i, 40) + 1)
  end do
  call show('ring', next)
contains
  include 'parts/digest.inc'
end program

! jacobi2d.c in Fortran, in a subroutine with assumed-shape arrays. It prints the same figure.
program jacobi2d
  implicit none
  real(8), allocatable :: u(:, :), next(:, :)
  real(8) :: check
  integer :: n, i, j, step
  n = argument(1, 100)
  allocate(u(0:n - 1, 0:n - 1), next(0:n - 1, 0:n - 1))
  do concurrent (j = 0:n - 1, i = 0:n - 1)
    u(i, j) = noise(i + int(n, 8) * j)
  end do

  !$acc data copy(u) create(next)
  do step = 1, argument(2, 10)
    call relax(u, next)
  end do
  !$acc end data

  check = 0
  do j = 0, n - 1
    do i = 0, n - 1
      check = check + weighed(u(i, j), i + int(n, 8) * j)
    end do
  end do
  print '(es16.9)', check
contains
  subroutine relax(u, next)
    real(8), contiguous, intent(inout) :: u(:, :), next(:, :)
    integer :: i, j
    !$omp parallel do
    !$acc parallel loop
    do j = 2, n - 1
      !$omp simd
      do i = 2, n - 1
        next(i, j) = 0.2d0 * (u(i, j) + u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
      end do
    end do
    !$omp parallel do
    !$acc parallel loop
    do j = 2, n - 1
      u(2:n - 1, j) = next(2:n - 1, j)
    end do
  end subroutine

  include 'benchmark.inc'
end program

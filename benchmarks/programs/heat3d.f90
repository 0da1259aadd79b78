! heat3d.c in Fortran, with array syntax in `kernels`. It prints the same figure.
program heat3d
  implicit none
  real, pointer, contiguous :: now(:, :, :), next(:, :, :), old(:, :, :)
  real(8) :: check
  integer :: n, i, j, k, step
  n = argument(1, 40)
  allocate(now(n, n, n), next(n, n, n))
  do concurrent (k = 1:n, j = 1:n, i = 1:n)
    now(i, j, k) = noise(cell(i, j, k))
    next(i, j, k) = noise(cell(i, j, k))
  end do

  !$acc enter data copyin(now, next)
  do step = 1, argument(2, 10)
    call diffuse(next, now)
    old => now
    now => next
    next => old
  end do
  !$acc exit data copyout(now) delete(next)

  check = 0
  do k = 1, n
    do j = 1, n
      do i = 1, n
        check = check + weighed(dble(now(i, j, k)), cell(i, j, k))
      end do
    end do
  end do
  print '(es16.9)', check
contains
  subroutine diffuse(out, in)
    real, intent(inout) :: out(n, n, n)
    real, intent(in) :: in(n, n, n)
    integer :: k
    !$omp parallel do
    !$acc kernels present(out, in)
    do k = 2, n - 1
      out(2:n-1, 2:n-1, k) = 0.25 * in(2:n-1, 2:n-1, k) &
        + 0.125 * (in(:n-2, 2:n-1, k) + in(3:, 2:n-1, k) + in(2:n-1, :n-2, k) + in(2:n-1, 3:, k) &
                   + in(2:n-1, 2:n-1, k-1) + in(2:n-1, 2:n-1, k+1))
    end do
    !$acc end kernels
  end subroutine

  pure integer(8) function cell(i, j, k)
    integer, intent(in) :: i, j, k
    cell = i - 1 + n * (j - 1 + n * (k - 1_8))
  end function

  include 'benchmark.inc'
end program

! himeno.c in Fortran, on allocatable arrays. It prints the same figures.
program himeno
  implicit none
  integer, parameter :: a0 = 1, a1 = 2, a2 = 3, a3 = 4, b0 = 5, b1 = 6, b2 = 7, c0 = 8, c1 = 9, &
                        c2 = 10, source = 11, boundary = 12
  real, parameter :: values(12) = [1.0, 1.0, 1.0, 1.0 / 6, 0.01, 0.01, 0.01, 1.0, 1.0, 1.0, 0.0, 1.0]
  real, allocatable :: p(:, :, :), next(:, :, :), c(:, :, :, :)
  real :: s, change
  real(8) :: gosa, check
  integer :: n, m, i, j, k, step
  n = argument(1, 33)
  m = 2 * n - 1
  allocate(p(m, n, n), next(m, n, n), c(m, n, n, size(values)))
  do concurrent (i = 1:n, j = 1:n, k = 1:m)
    p(k, j, i) = noise(cell(k, j, i))
  end do
  do k = 1, size(values)
    c(:, :, :, k) = values(k)
  end do

  gosa = 0
  !$acc data copy(p) create(next) copyin(c)
  do step = 1, argument(2, 4)
    gosa = 0
    !$omp parallel do reduction(+:gosa) private(s, change)
    !$acc parallel loop collapse(3) reduction(+:gosa)
    do i = 2, n - 1
      do j = 2, n - 1
        !$omp simd reduction(+:gosa) private(s, change)
        do k = 2, m - 1
          s = c(k, j, i, a0) * p(k, j, i+1) + c(k, j, i, a1) * p(k, j+1, i) &
              + c(k, j, i, a2) * p(k+1, j, i) &
              + c(k, j, i, b0) * (p(k, j+1, i+1) - p(k, j-1, i+1) - p(k, j+1, i-1) + p(k, j-1, i-1)) &
              + c(k, j, i, b1) * (p(k+1, j+1, i) - p(k+1, j-1, i) - p(k-1, j+1, i) + p(k-1, j-1, i)) &
              + c(k, j, i, b2) * (p(k+1, j, i+1) - p(k+1, j, i-1) - p(k-1, j, i+1) + p(k-1, j, i-1)) &
              + c(k, j, i, c0) * p(k, j, i-1) + c(k, j, i, c1) * p(k, j-1, i) &
              + c(k, j, i, c2) * p(k-1, j, i) + c(k, j, i, source)
          change = (s * c(k, j, i, a3) - p(k, j, i)) * c(k, j, i, boundary)
          gosa = gosa + change * change
          next(k, j, i) = p(k, j, i) + 0.8 * change
        end do
      end do
    end do
    !$omp parallel do
    !$acc parallel loop collapse(3)
    do i = 2, n - 1
      do j = 2, n - 1
        !$omp simd
        do k = 2, m - 1
          p(k, j, i) = next(k, j, i)
        end do
      end do
    end do
  end do
  !$acc end data

  check = 0
  do i = 1, n
    do j = 1, n
      do k = 1, m
        check = check + weighed(dble(p(k, j, i)), cell(k, j, i))
      end do
    end do
  end do
  print '(es16.9)', gosa, check
contains
  pure integer(8) function cell(k, j, i)
    integer, intent(in) :: k, j, i
    cell = k - 1 + m * (j - 1 + n * (i - 1_8))
  end function

  include 'benchmark.inc'
end program

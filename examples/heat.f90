! The extensions in Fortran: a module, allocatable arrays, lower bound 0, explicit division.
module field
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 512
  real(dp), allocatable :: a(:, :), b(:, :)
contains
  subroutine sweep(total)
    real(dp), intent(out) :: total
    integer :: i, j
    total = 0
    !$acc parallel loop gang collapse(2) present(a, b) reduction(+:total)
    do j = 1, n - 2
      do i = 1, n - 2
        b(i, j) = 0.1_dp * a(i - 1, j) + 0.2_dp * a(i + 1, j) + 0.3_dp * a(i, j - 1) + 0.4_dp * a(i, j + 1)
        total = total + (b(i, j) - a(i, j))**2
      end do
    end do
    !$acc kernels present(a, b)
    a(1:n-2, 1:n-2) = b(1:n-2, 1:n-2)
    !$acc end kernels
    !$acc reflect(a)
  end subroutine
end module

program heat
  use field
  implicit none
  integer :: i, j, step
  real(dp) :: total
  allocate(a(0:n-1, 0:n-1), b(0:n-1, 0:n-1))
  b = 0
  do j = 0, n - 1
    do i = 0, n - 1
      a(i, j) = mod(i * 3 + j * j, 17)
    end do
  end do
  !$acc enter data copyin(a(0:n-1, 0:n-1), b(0:n-1, 0:n-1)) shadow(a(1, 1)) &
  !$acc& L2(a,b(4, 4)) L1(a,b(4, 2)) &
  !$acc& mab(a,b(2, 8)) pe(a,b(4, 1))
  do step = 1, 8
    call sweep(total)
  end do
  !$acc exit data copyout(a) delete(b)
  print '(3es22.12)', total, a(4, 8), a(255, 256)
end program

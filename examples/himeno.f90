! The Himeno pressure solver of himeno.c, with the dimensions in Fortran's order.
! tolerance: 2e-3
module pressure
  implicit none
  integer, parameter :: imax = 32, jmax = 32, kmax = 64
  real, dimension(0:kmax, 0:jmax, 0:imax) :: p, wrk1, wrk2, bnd
  real, parameter :: a012 = 1, a3 = 1.0 / 6, b = 0.125, c = 1, omega = 0.8
contains
  function jacobi(nn) result(gosa)
    integer, intent(in) :: nn
    real :: gosa, s0, ss
    integer :: i, j, k, n
    !$acc enter data copyin(p, wrk1, wrk2, bnd) shadow(p(1, 1, 1))
    !$acc parallel present(p, wrk1, wrk2, bnd) shadow(p(1, 1, 1))
    do n = 1, nn
      gosa = 0
      !$acc loop gang collapse(3) reduction(+:gosa)
      do i = 1, imax - 2
        do j = 1, jmax - 2
          do k = 1, kmax - 2
            s0 = a012 * (p(k, j, i+1) + p(k, j+1, i) + p(k+1, j, i)) &
                 + b * (p(k, j+1, i+1) - p(k, j-1, i+1) - p(k, j+1, i-1) + p(k, j-1, i-1)) &
                 + b * (p(k+1, j+1, i) - p(k+1, j-1, i) - p(k-1, j+1, i) + p(k-1, j-1, i)) &
                 + b * (p(k+1, j, i+1) - p(k+1, j, i-1) - p(k-1, j, i+1) + p(k-1, j, i-1)) &
                 + c * (p(k, j, i-1) + p(k, j-1, i) + p(k-1, j, i)) + wrk1(k, j, i)
            ss = (s0 * a3 - p(k, j, i)) * bnd(k, j, i)
            gosa = gosa + ss * ss
            wrk2(k, j, i) = p(k, j, i) + omega * ss
          end do
        end do
      end do
      p(1:kmax-2, 1:jmax-2, 1:imax-2) = wrk2(1:kmax-2, 1:jmax-2, 1:imax-2)
      !$acc reflect(p)
    end do
    !$acc end parallel
    !$acc exit data copyout(p) delete(wrk1, wrk2, bnd)
  end function
end module

program himeno
  use pressure
  implicit none
  integer :: i, j, k
  do concurrent (i = 0:imax - 1, j = 0:jmax - 1, k = 0:kmax - 1)
    p(k, j, i) = real(i * i) / (imax - 1)**2 + mod(i * 5 + j * 3 + k * k, 11) * 0.25
    bnd(k, j, i) = 1
  end do
  print '(es12.6)', jacobi(4)
  print '(es12.6)', (p(2 * i, imax - i, i), i = 2, imax - 1, 6)
end program

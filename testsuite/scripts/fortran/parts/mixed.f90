program mixed
  use iso_c_binding
  implicit none
  interface
    subroutine scale(count, values) bind(c)
      import
      integer(c_int), value :: count
      real(c_double) :: values(*)
    end subroutine
    real(c_double) function cubed(x) bind(c)
      import
      !$acc routine seq
      real(c_double), value :: x
    end function
  end interface
  real(c_double) :: a(4, 25), total
  real(c_double), external :: halved
  !$acc routine(halved) seq
  integer :: i, j
  a = 1
  !$acc data create(a)
  !$acc kernels
  a = 2
  !$acc end kernels
  call scale(100, a)
  total = 0
  !$acc parallel loop collapse(2) reduction(+:total)
  do j = 1, 25
    do i = 1, 4
      total = total + cubed(halved(a(i, j)))
    end do
  end do
  !$acc end data
  print '(i0, 1x, i0)', nint(total), nint(sum(a))
end program

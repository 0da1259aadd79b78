! Submodules, entries, block data, results named after their function, and names that C reserves.
! targets: cpu
module shapes
  implicit none
  type struct
    integer :: int = 2, default = 3
  end type
  real(8) :: static = 0.5d0
  interface
    module subroutine grow(double)
      real(8), intent(inout) :: double(:)
    end subroutine
    module function squares(n) result(values)
      integer, intent(in) :: n
      real(8) :: values(n)
    end function
  end interface
end module

submodule (shapes) shapes_body
contains
  module procedure grow
    type(struct) :: union
    integer :: for
    !$acc parallel loop
    do for = 1, size(double)
      double(for) = double(for) * static + union%int * union%default
    end do
  end procedure

  module function squares(n) result(values)
    integer, intent(in) :: n
    real(8) :: values(n)
    integer :: i
    !$acc kernels
    values = [(i * i, i = 1, n)]
    !$acc end kernels
  end function
end submodule

block data
  common /seeds/ iseed(3)
  data iseed /5, 6, 7/
end block data

real*8 function total(a, n)
  real*8 a(n), doubled
  common /seeds/ iseed(3)
  total = iseed(2)
  !$acc parallel loop reduction(+:total)
  do i = 1, n
    total = total + a(i) * iseed(mod(i, 3) + 1)
  end do
  return
  entry doubled(a, n)
  !$acc serial copyout(i)
  do i = 1, n
    if (a(i) > 20) exit
    a(i) = 2 * a(i)
  end do
  !$acc end serial
  doubled = i
end

use shapes
real(8) :: a(20), total, doubled, first, second
a = squares(20)
call grow(a)
first = total(a, 20)
second = doubled(a, 20)
print *, first, second, sum(a)
end

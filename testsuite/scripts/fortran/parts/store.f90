module store
  implicit none
  real, allocatable :: cells(:)
  !$acc declare create(cells)
contains
  real function bonus(i)
    !$acc routine seq
    integer, intent(in) :: i
    bonus = 100 * i
  end function
end module

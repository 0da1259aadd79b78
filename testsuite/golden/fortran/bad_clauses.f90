! Clauses that do not fit their variables.
! run: --target=cpu
subroutine clauses(a, open_ended, n)
  implicit none
  type pair
    real :: x, y
  end type
  integer :: n, i
  real :: a(n, n), open_ended(*), scale
  type(pair) :: p(4)
  !$acc enter data copyin(missing)
  !$acc enter data copyin(a(1:m, :))
  !$acc enter data copyin(a(1:n))
  !$acc enter data copyin(a) L2(a(2, 2, 2))
  !$acc enter data copyin(open_ended(2:))
  !$acc enter data copyin(a(1:scale, :))
  !$acc enter data copyin(/nowhere/)
  !$acc update self(a) if(n)
  !$acc update self(p%x)
  !$acc parallel loop reduction(.and.:scale)
  do i = 1, n
  end do
  !$acc parallel loop default(none) copy(a)
  do i = 1, 4
    a(i, 1) = 0
  end do
  !$acc data copy(a)
end subroutine

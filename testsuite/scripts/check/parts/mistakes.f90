! Makes the mistake that its argument names.
program mistakes
  implicit none
  integer, parameter :: n = 40
  real :: a(0:n, -2:2)
  real, allocatable :: b(:)
  integer :: where(n), i, j, last
  character(20) :: mistake
  call get_command_argument(1, mistake)
  allocate(b(-5:n))
  a = 1
  b = 2
  where = [(i, i = 1, n)]
  if (mistake == 'race') where(30) = 10
  last = merge(n - 1, n, mistake == 'overrun')

  !$acc data copy(a) copyin(b(1:last), where)
  a(7, -1) = 5
  !$acc update device(a) if (mistake /= 'no update device')
  !$acc parallel loop collapse(2)
  do j = -2, 2
    do i = 1, n
      a(where(i), j) = a(where(i), j) + b(where(i))
    end do
  end do
  !$acc update self(a) if (mistake /= 'no update self' .and. mistake /= 'print a row')
  if (mistake /= 'print a row') print *, a(3, 0)
  if (mistake == 'print a row') print *, a(2, :)
  !$acc end data
end program

! What a region cannot hold. Each gets its own located message.
! run: --target=cpu
subroutine statements(a, p, text)
  real, target :: a(10)
  real, pointer :: p(:)
  real, allocatable :: work(:)
  real(16) :: wide
  character(8) :: text
  !$acc parallel loop
  do i = 1, 10
    print *, a(i)
  end do
  !$acc serial
  allocate(work(3))
  !$acc end serial
  !$acc serial
  p => a
  if (a(1) > 0) p => a(2:)
  p(1) = 0
  !$acc end serial
  !$acc serial
  text(1:1) = 'x'
  !$acc end serial
  !$acc serial
  a(1) = wide
  !$acc end serial
  !$acc kernels
  call random_number(a)
  !$acc end kernels
  !$acc kernels
  a = elsewhere(a(1))
  !$acc end kernels
  !$acc kernels
  a = sum(spread(a, 1, 3), dim=i)
  !$acc end kernels
  !$acc parallel
  call counter(a(1))
  !$acc end parallel
  !$acc parallel
  !$acc update self(a)
  !$acc end parallel
end subroutine

subroutine counter(x)
  !$acc routine seq
  integer :: calls = 0
  calls = calls + 1
  x = calls
end subroutine

subroutine branches(a)
  real :: a(10)
  do k = 1, 3
    !$acc kernels
    if (a(1) > 0) exit
    !$acc end kernels
    !$acc data copy(a)
    if (a(2) > 0) cycle
    if (a(3) > 0) return
    !$acc end data
  end do
  !$acc parallel
  if (a(1) > 0) goto 10
  !$acc end parallel
10 continue
  !$acc parallel loop
  a = 0
  !$acc end data
  !$acc kernels
  a = 1
end subroutine

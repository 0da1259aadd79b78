! `error stop` in a region ends the program with its message.
! targets: cpu
! fails with: ERROR STOP a negative depth
real :: depth(5000)
depth = 1
depth(4000) = -1
!$acc parallel loop
do i = 1, 5000
  if (depth(i) < 0) error stop 'a negative depth'
  depth(i) = sqrt(depth(i))
end do
end

! Host code keeps the user's text. The information names the user's arrays in the user's order.
! run: --info
! show: *_host.f90
program host_file
  implicit none
  real :: old(0:255, -1:62), new(0:255, -1:62) ! the comment stays
  call random_number(old)
  !$acc data copyin(old(:, -1:62)) copyout(new) shadow(old(2:0, 1)) L2(old,new(8, 2))
  !$acc kernels
  new(2:, 0:61) = old(:253, 0:61) + old(2:, 1:) + old(2:, :60)
  !$acc end kernels
  !$acc end data
  print *, new(2, 0)
end program

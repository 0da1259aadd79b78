! The device cannot allocate a left side, and must not skip the assignment either.
! targets: cpu
! fails with: unallocated.f90:6: allocate b before the region assigns it
real, allocatable :: a(:), b(:)
allocate(a(100), source=1.0)
!$acc kernels
b = 2 * a
!$acc end kernels
print *, sum(b)
end

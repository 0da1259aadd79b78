! What makes the device follow pointers or call the host's code: components that differ from one
! iteration to the next, storage seen in another shape, and recursion.
! sources: parts/physics.f90
! may run on the host: mncore epiphany mppa
program indirect
  use physics, only: factorial
  implicit none
  type row
    real(8), allocatable :: values(:)
    complex :: phase
    real(8), pointer :: view(:, :)
  end type
  integer, parameter :: n = 12
  type(row), allocatable :: rows(:)
  real(8), target :: shared(6, n), sums(n)
  integer :: i, j, side
  shared = reshape([(i, i = 1, 6 * n)], [6, n])
  allocate(rows(n))
  do i = 1, n
    allocate(rows(i)%values(-i:i), source=1d0)
    rows(i)%view(2:, 3:) => shared(::2, :i)
  end do
  !$acc enter data copyin(rows, shared)
  do i = 1, n
    !$acc enter data copyin(rows(i)%values) attach(rows(i)%view)
  end do
  !$acc parallel loop present(rows)
  do i = 1, n
    do j = lbound(rows(i)%values, 1), i
      rows(i)%values(j) = j + rows(i)%view(3, i + 2)
    end do
    sums(i) = sum(rows(i)%values**2) + factorial(i)
  end do
  do i = 1, n
    !$acc exit data copyout(rows(i)%values) detach(rows(i)%view)
  end do
  !$acc exit data delete(rows, shared)
  call show('ragged', [sums, rows(n)%values])

  side = 2
  !$acc parallel loop
  do i = 1, n
    call scale_diagonal(side, shared(2, i))
  end do
  call show('reshaped', [shared])
contains
  subroutine scale_diagonal(order, matrix)
    integer :: order, k
    real(8) :: matrix(order, *)
    do k = 1, order
      matrix(k, k) = -matrix(k, k)
    end do
  end subroutine

  include 'parts/digest.inc'
end program

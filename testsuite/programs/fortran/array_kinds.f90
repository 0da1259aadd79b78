! Every kind of array, with lower bounds other than 1, reaches a stencil.
module smoothing
  implicit none
contains
  subroutine explicit_shape(low, n, m, old, new)
    integer :: low, n, m
    real(8) :: old(low:n, -1:m), new(low:n, -1:m)
    integer :: i, j
    ! The bounds were fixed on entry.
    n = n - 1
    !$acc parallel loop collapse(2)
    do j = 0, m - 1
      do i = low + 1, n
        new(i, j) = old(i - 1, j) + 2 * old(i + 1, j) + 3 * old(i, j + 1)
      end do
    end do
  end subroutine

  subroutine assumed_shape(old, new)
    real(8), intent(in) :: old(0:, :)
    real(8), intent(inout) :: new(:, 5:)
    integer :: i, j
    !$acc parallel loop collapse(2) copyin(old) copy(new)
    do j = 2, ubound(old, 2)
      do i = 1, size(old, 1) - 1
        new(i, j + 3) = new(i, j + 3) + old(i, j) - 0.5d0 * old(i - 1, j - 1)
      end do
    end do
  end subroutine

  subroutine assumed_size(n, m, a)
    integer :: n, m, i, j
    real(8) :: a(n, 0:*)
    !$acc kernels copy(a(:, 0:m))
    do j = 0, m
      do i = 1, n
        a(i, j) = a(i, j) + i - 2 * j
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine automatic(n, a, weights)
    integer :: n, i
    real(8) :: a(n), work(0:n + 1)
    real(8), optional :: weights(:)
    !$acc kernels create(work)
    work = 0
    work(1:n) = a
    do i = 1, n
      a(i) = work(i - 1) - work(i + 1)
      if (present(weights)) a(i) = a(i) * weights(i)
    end do
    !$acc end kernels
  end subroutine

  subroutine optional_allocatable(a, extra)
    real(8) :: a(:)
    real(8), allocatable, optional :: extra(:)
    integer :: i
    !$acc data copyin(extra)
    !$acc parallel loop
    do i = 1, size(a)
      if (present(extra)) then
        if (allocated(extra)) a(i) = a(i) + extra(i - 5)
      end if
    end do
    !$acc end data
  end subroutine

  include 'parts/digest.inc'
end module

program array_kinds
  use smoothing
  implicit none
  real(8), allocatable, target :: a(:, :), b(:, :), extra(:)
  real(8), pointer :: old(:, :), new(:, :), swap(:, :)
  integer :: i, j, n, step
  allocate(a(-3:36, 10:39), b(-3:36, 10:39))
  a = reshape([(mod(i * i, 23), i = 1, size(a))], shape(a))
  b = 1

  n = 41
  call explicit_shape(2, n, 28, a, b)
  call show('explicit', [b])
  call assumed_shape(a, b)
  call show('assumed shape', [b])
  call assumed_shape(a(0:29, 12:31), b(2:31, 15:34))
  call show('inner part', [b])
  call assumed_shape(a(36:-3:-2, 10:39:3), b(-3:36:2, 20:29))
  call show('strided', [b])
  call assumed_size(40, 20, b)
  call show('assumed size', [b])
  call automatic(40, b(:, 12))
  call automatic(40, b(:, 13), a(:, 20))
  call show('automatic', [b])
  call optional_allocatable(b(:, 14))
  call optional_allocatable(b(:, 14), extra)
  allocate(extra(-4:35), source=a(:, 11))
  call optional_allocatable(b(:, 14), extra)
  call show('optional', [b])

  old => a
  new => b
  !$acc data copy(a, b)
  do step = 1, 3
    !$acc parallel loop collapse(2) default(present)
    do j = 11, 38
      do i = -2, 35
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
      end do
    end do
    swap => old
    old => new
    new => swap
  end do
  !$acc update self(b(0:5, 20:22))
  print '(es24.14)', b(3, 21)
  !$acc end data
  call show('pointers', [a, b])

  new(1:, 1:) => a
  old => a
  !$acc kernels
  new(2:40, :) = old(-3:35, :)
  !$acc end kernels
  call show('overlapping pointers', [a])
end program

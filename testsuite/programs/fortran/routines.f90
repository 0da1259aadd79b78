! Routines of another file's module, of this file and of the program, inlined into regions.
! sources: parts/physics.f90
! flags: --require-offload
subroutine axpy(n, factor, x, y)
  !$acc routine vector
  implicit none
  integer :: n, i
  real(8) :: factor, x(n), y(0:n - 1)
  !$acc loop vector
  do i = 1, n
    y(i - 1) = y(i - 1) + factor * x(i)
  end do
end subroutine

program routines
  use constants, only: wp, table
  use physics, force => flux
  implicit none
  !$acc routine(axpy) vector
  integer, parameter :: n = 48
  real(wp) :: a(n, n), b(n, n), f(2, n), bias
  integer :: i, j, k(n)
  allocate(table(n + 2))
  table = [(i**2, i = 1, n + 2)]
  !$acc update device(table)
  call set_offset(0.25_wp)
  a = reshape([(mod(i * 3, 17) + 1, i = 1, n * n)], [n, n])
  b = 1
  bias = 0.5_wp

  !$acc parallel loop
  do i = 1, n
    f(:, i) = force(pair(a(i, 1), a(i, 2)) + pair(1, bias))
    f(1, i) = f(1, i) + looked_up(i) + limited(a(i, 3), limit=5.0_wp) + limited(a(i, 4))
    k(i) = limited(i) + nint(a(i, 5) + 90 .over. i + 1)
  end do
  call show('module', [f, dble(k)])

  !$acc parallel loop gang
  do j = 1, n
    call axpy(n, 2.0_wp, a(:, j), b(:, j))
    call axpy(n - 8, bias, a(3, j), b(5, j))
  end do
  !$acc kernels
  a = limited(a, 9.0_wp) + biased(b)
  !$acc end kernels
  call show('external', [a, b])

  !$acc parallel loop
  do j = 1, n
    i = 1
    call advance(i, a(i, j))
    call order(b(1, j), b(2, j))
    k(j) = total(b(2:8:3, j)) + i
  end do
  call show('internal', [a, b, dble(k)])
  deallocate(table)
contains
  elemental real(wp) function biased(x)
    real(wp), intent(in) :: x
    biased = x + bias
  end function

  ! The element was chosen before its subscript changed.
  subroutine advance(index, element)
    integer :: index
    real(wp) :: element
    index = index + 1
    element = -index
  end subroutine

  subroutine order(low, high)
    real(wp), intent(inout) :: low, high
    real(wp) :: held
    if (low <= high) return
    held = low
    low = high
    high = held
  end subroutine

  integer function total(values)
    real(wp), intent(in) :: values(0:)
    integer :: i
    total = 0
    do i = 0, ubound(values, 1)
      total = total + (i + 1) * nint(values(i))
    end do
  end function

  include 'parts/digest.inc'
end program

! Routines and device data for routines.f90, in a file of their own.
module constants
  implicit none
  integer, parameter :: wp = selected_real_kind(12)
  real(wp), parameter :: weights(3) = [1, 4, 1] / 6.0_wp
  real(wp) :: gravity = 9.81_wp
  real(wp), allocatable :: table(:)
  !$acc declare copyin(gravity) create(table)
end module

module physics
  use constants
  implicit none
  private
  public :: flux, limited, pair, operator(+), operator(.over.), looked_up, factorial, set_offset
  real(wp) :: offset = 0
  !$acc declare create(offset)

  type pair
    real(wp) :: h = 1, q = 0
  end type
  interface limited
    module procedure limited_real, limited_integer
  end interface
  interface operator(+)
    module procedure add_pairs
  end interface
interface operator(.over.)
    module procedure ratio
  end interface
contains
  pure real(wp) function ratio(a, k)
    !$acc routine seq
    real(wp), intent(in) :: a
    integer, intent(in) :: k
    ratio = a / k
  end function

  subroutine set_offset(value)
    real(wp), intent(in) :: value
    offset = value
    !$acc update device(offset)
  end subroutine

  pure function flux(state) result(f)
    !$acc routine seq
    type(pair), intent(in) :: state
    real(wp) :: f(2)
    f(1) = state%q + offset
    f(2) = state%q**2 / state%h + half(gravity) * state%h**2
  end function

  elemental real(wp) function half(x)
    real(wp), intent(in) :: x
    half = x / 2
  end function

  elemental real(wp) function limited_real(x, limit)
    !$acc routine seq
    real(wp), intent(in) :: x
    real(wp), intent(in), optional :: limit
    limited_real = x
    if (.not. present(limit)) return
    if (x > limit) limited_real = limit
  end function

  elemental integer function limited_integer(k)
    !$acc routine seq
    integer, intent(in) :: k
    limited_integer = min(k, 9)
  end function

  pure type(pair) function add_pairs(a, b)
    !$acc routine seq
    type(pair), intent(in) :: a, b
    add_pairs = pair(a%h + b%h, q=a%q + b%q)
  end function

  real(wp) function looked_up(k)
    !$acc routine seq
    integer, value :: k
    k = k + 1
    looked_up = dot_product(weights, table(k - 1:k + 1))
  end function

  recursive integer function factorial(k) result(product)
    !$acc routine seq
    integer, intent(in) :: k
    product = 1
    if (k > 1) product = k * factorial(k - 1)
  end function
end module

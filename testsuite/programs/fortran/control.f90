! Named and labelled loops, do concurrent, select case, blocks, and what counters are left at.
program control
  implicit none
  integer, parameter :: n = 40
  character(*), parameter :: default_scheme = 'central'
  character(10) :: scheme = 'upwind'
  integer, target :: a(n, n)
  integer, pointer :: column(:)
  integer :: v(n), i, j, k, last, stride, total
  logical :: even, found(n)
  real(8) :: scratch(3)
  a = reshape([(mod(i * 7, 31), i = 1, n * n)], [n, n])

  !$acc parallel loop
  rows: do i = 1, n
    v(i) = 0
    search: do j = 1, n
      if (a(j, i) == 3) cycle
      do k = 1, 3
        if (a(j, i) + k == 30) exit search
        if (a(j, i) + k == 12) cycle search
        v(i) = v(i) + k
      end do
    end do search
    if (mod(i, 5) == 0) cycle rows
    v(i) = v(i) * 100 + j
  end do rows
  call show('named loops', dble(v))

  !$acc parallel loop
  do i = n, 1, -1
    select case (mod(v(i), 11))
    case (:1)
      v(i) = -1
    case default
      v(i) = v(i) / 2
    case (3, 5:7)
      if (i > 30) then
        v(i) = 3
      else if (i > 20) then
        v(i) = 4
      else
        v(i) = 5
      end if
    end select
    last = 4
    do k = 1, last
      last = last - 1
      v(i) = v(i) + last
    end do
    k = 0
    do while (v(i) > 50 .and. k < 4)
      v(i) = v(i) / 3
      k = k + 1
    end do
  end do
  call show('choices', dble(v))

  do stride = -3, 3, 6
    !$acc parallel loop
    do i = 20, 20 + 5 * stride, stride
      v(i) = v(i) + i
    end do
  end do
  !$acc kernels
  do concurrent (i = 1:n, j = 2:n:2, i /= j)
    a(i, j) = a(i, j - 1) + i
  end do
  !$acc end kernels
  total = 0
  !$acc parallel loop reduction(+:total)
  do concurrent (j = 1:n, i = 1:n)
    total = total + a(i, j) * i
  end do
  call show('steps', [dble(v), dble(a), dble(total)])

  even = .true.
  !$acc parallel loop private(scratch) reduction(.eqv.:even)
  do i = 1, n
    scratch = [1d0, 2d0, dble(i)]
    block
      real(8) :: twice
      twice = 2 * sum(scratch)
      associate (line => a(:, i), shifted => v(i) + 1)
        line(2) = int(twice) + shifted
      end associate
    end block
    found(i) = a(2, i) > 60 .neqv. .not. mod(i, 2) == 0
    even = even .eqv. found(i)
  end do
  call show('blocks', [dble(a)])
  print *, even, count(found)

  !$acc parallel loop private(column)
  do j = 2, n
    column => a(2:, j)
    if (trim(scheme) == 'upwind' .and. scheme(1:1) /= default_scheme) column(1) = column(3) + j
    select case (scheme)
    case ('central')
      v(j) = -1
    case ('upwind', 'other')
      v(j) = bonus(scheme) + bonus('nothing')
    end select
  end do
  call show('texts and pointers', [dble(a), dble(v)])
contains
  integer function bonus(name)
    character(2), intent(in) :: name
    bonus = merge(7, 100, name == 'up')
  end function


  include 'parts/digest.inc'
end program

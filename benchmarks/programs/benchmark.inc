  ! The Fortran programs' counterpart of benchmark.h, for inclusion after `contains`.
  integer function argument(position, usual)
    integer, intent(in) :: position, usual
    character(20) :: word
    argument = usual
    call get_command_argument(position, word)
    if (word /= '') read (word, *) argument
  end function

  elemental real function noise(cell)
    integer(8), intent(in) :: cell
    integer(8), parameter :: low_word = 2_8**32 - 1
    ! The factor is C's 2654435761 less 2**32, so that the product cannot overflow.
    noise = real(ishft(iand(iand(cell * cell, low_word) * (-1640531535_8), low_word), -20)) / 4096
  end function

  elemental real(8) function weighed(value, cell)
    real(8), intent(in) :: value
    integer(8), intent(in) :: cell
    weighed = (value - 0.5d0)**2 * (1 + iand(cell, 7_8))
  end function

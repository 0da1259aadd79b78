  ! Weights each element by its place, so that values in the wrong places show.
  subroutine show(label, values)
    character(*), intent(in) :: label
    real(8), intent(in) :: values(:)
    integer :: place
    print '(a, es24.14)', label, sum([(values(place) * (1 + mod(place * 7, 13)), place = 1, size(values))])
  end subroutine

module scaling
contains
  subroutine scale_by(a, factor)
    real(8) :: a(:), factor
    !$acc parallel loop copy(a)
    do i = 1, size(a)
      a(i) = a(i) * factor
    end do
  end subroutine
end module

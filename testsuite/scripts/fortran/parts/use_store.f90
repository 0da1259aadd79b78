use store
call set_up(10)
!$acc parallel loop present(cells)
do i = 1, 10
  cells(i) = bonus(i)
end do
!$acc update self(cells(3))
print '(i0)', nint(sum(cells))
end

use scaling
real(8) :: a(100) = [(i, i = 1, 100)]
call scale_by(a, 3d0)
print '(i0)', nint(a(14))
end

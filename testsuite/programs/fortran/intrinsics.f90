! Elemental intrinsics and operators, on negative arguments too, where C's would differ.
! tolerance: 1e-6
! may run on the host: mncore epiphany
program intrinsics
  use, intrinsic :: iso_fortran_env, only: int8, int16, int64, real32, real64
  implicit none
  integer, parameter :: n = 21
  integer :: i, k, whole(28, n)
  integer(int64) :: wide(3, n)
  integer(int8) :: narrow(n)
  real(real64) :: x, reals(20, n)
  complex(real64) :: z, waves(6, n)
  complex, parameter :: unit = (0, 1)

  !$acc parallel loop
  do i = 1, n
    k = i - 11
    x = k * 0.25_real64
    whole(1, i) = mod(k, 4) + 10 * modulo(k, 4) + 100 * modulo(k, -3)
    whole(2, i) = k / 3 + abs(k) * sign(2, k)
    whole(3, i) = nint(x) + 10 * int(x) + 100 * floor(x) + 1000 * ceiling(x)
    whole(4, i) = max(k, -2, 2 * k) - min0(k, 3) + dim(k, 2)
    whole(5, i) = k**3 - k**2
    whole(6, i) = 2**k
    whole(7, i) = (-1)**k + 3**(k / 2)
    whole(8, i) = -k**2
    whole(9, i) = 2**2**mod(i, 3)
    whole(10, i) = iand(k, 12) + ior(k, 3) + ieor(k, i) + not(k)
    whole(11, i) = ishft(k, -3)
    whole(12, i) = ishft(77, k)
    whole(13, i) = ishftc(k, k)
    whole(14, i) = ishftc(i, 2, 5)
    whole(15, i) = ibits(k, 2, 5) + ibset(k, 4) + ibclr(k, 1)
    whole(16, i) = merge(1, 2, btest(k, 2))
    whole(17, i) = shifta(k, 2) + shiftl(i, 3)
    whole(18, i) = shiftr(k, 32) + shiftr(k, 28)
    whole(19, i) = popcnt(k) + 100 * leadz(k) + 10000 * trailz(k)
    whole(20, i) = huge(k) - i
    whole(21, i) = kind(x) + digits(x) + bit_size(k) + precision(1.0)
    whole(22, i) = size(whole) + lbound(whole, 1) + ubound(whole, dim=2)
    whole(23, i) = x * 3
    whole(24, i) = iand(k, int(z'ff'))
    whole(25, i) = int(k * 1000, int16) / 7
    whole(26, i) = merge(1, 0, k.eq.1.or.k.gt.5.and..not.k>8)
    whole(27, i) = 1 / 2 * 2.0 + 7 / 2
    whole(28, i) = int(real(k, kind(1d0)) * 1.5, kind=selected_int_kind(6))
    wide(1, i) = 3000000000_int64 * k
    wide(2, i) = int(k, int64)**11
    wide(3, i) = modulo(wide(1, i), 7_int64) + ishft(1_int64, 40)
    narrow(i) = ishft(int(k, int8), -1)

    reals(1, i) = mod(x, 0.7d0) + 10 * modulo(x, 0.7d0)
    reals(2, i) = aint(x) + 10 * anint(x) + sign(3d0, x)
    reals(3, i) = sin(x) + dcos(x) + tan(x / 4) + atan(x) + atan2(x, 2d0)
    reals(4, i) = exp(x) + log(abs(x) + 1) + log10(abs(x) + 1) + sqrt(abs(x))
    reals(5, i) = sinh(x) + cosh(x) + tanh(x) + asin(x / 3) + acos(x / 3)
    reals(6, i) = erf(x) + gamma(abs(x) + 1) + hypot(x, 2d0)
    reals(7, i) = x**3 + (x + 5)**(-2) + 1.5d0**k + (x + 5)**0.3d0
    reals(8, i) = 0.1 - 0.1d0
    reals(8, i) = reals(8, i) * 1d9
    reals(9, i) = real(x / 3, real32) + dble(k) + float(k) + dprod(1.5, real(k))
    reals(10, i) = max(x, 0d0, -x / 2) + dmin1(x, 1d0) + dim(x, 1d0)
    reals(11, i) = epsilon(x) * 1d15 + tiny(1.0) * 1d38 + huge(1.0) / 1d38
    reals(12, i) = scale(x, 3) + 1.e1 + .5 + 2d-1

    z = cmplx(x, 1 - x, real64)
    waves(1, i) = z * conjg(z) + z / (1 + unit)
    waves(2, i) = exp(z) + sqrt(z) + log(z) + sin(z)
    waves(3, i) = z**2 + z**(-1) + z**0.5d0
    waves(4, i) = dcmplx(aimag(z), real(z)) + (1.5d0, -2)
    waves(5, i) = x
    waves(6, i) = 0
    waves(6, i)%im = z%re + abs(z)
    reals(13, i) = z
    reals(14:, i) = merge(1d0, 2d0, z == (0, 1))
  end do
  print '(7i12)', whole
  print '(3i22)', wide
  print '(21i4)', narrow
  print '(4es22.12)', reals, waves
end program

! Free form in all its spellings, through the preprocessor, with default kinds changed by flags.
! flags: -DWIDTH=20 -fdefault-real-8 -fdefault-integer-8
! targets: cpu
#define BOTH a, b
#define TWICE(x) (2 * (x))
Program Spellings
  Implicit None (Type, External)
  Real :: a(WIDTH), b(WIDTH), total
  ! These hide intrinsics that host code needs.
  Integer :: I, size, loc, lbound, int
  Character(20) :: text
  size = WIDTH; loc = 2; lbound = 1; int = 3; text = 'not &
    &!$acc here'
  a = 1; b = 0
  !$ACC DATA COPY(BOTH) ! a comment
#ifdef _OPENACC
  !$Acc Parallel Loop &
  ! A comment between the lines of a directive.
  !$acc   present(a(lbound:size)) & ! and after one
  !$acc & async(int)
#else
  ! The serial build comes here.
#endif
  Do I = 1, size; b(i) = TWICE(a(I)) + 0.1 * lo&
    &c + i * 3000000000; EndDo; total = 0
  !$acc wait(int)
  !$acc kernels loop re&
  !$acc&duction(+:total) if(size > 3)
  do i = 1, size
    total = total + b(i) / &

      3
  end do
  !$acc endkernels loop
  !$acc enddata
  Print '(a, 2es26.16)', text, total, b(3) - 9000000000.0
End

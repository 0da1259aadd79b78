C     gfortran's own errors come in our form, at the user's lines.
C     run: --target=cpu
      PROGRAM BAD
      IMPLICIT NONE
      REAL A(10)
C$ACC KERNELS
      A(K) = 1
C$ACC END KERNELS
      END

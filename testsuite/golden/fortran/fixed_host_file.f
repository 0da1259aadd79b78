C     Fixed form stays fixed; a shared label stays with the outer loop.
C     run: --target=cpu --info
C     show: *_host.f
      DIMENSION A(50,4)
      DO 10 J = 1, 4
C$ACC PARALLEL LOOP COPYOUT(A(:,J))
      DO 10 I = 1, 50
   10 A(I,J) = I * J
      PRINT *, A(50,4)
      END

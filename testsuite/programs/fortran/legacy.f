C     Fortran 77 as it is found: common blocks, includes, statement
C     functions, jumps, shared labels, and every fixed-form sentinel.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      INCLUDE 'parts/grid.inc'
      DIMENSION W(NX), FLAT((NX+2)*NY)
      EQUIVALENCE (FLAT(1), U(0,1))
      SQ(X) = X * X + ALPHA
      DATA W /NX*0.0D0/
      ALPHA = 0.25D0
      DO 10 J = 1, NY
      DO 10 I = 0, NX + 1
      V(I,J) = 0
   10 U(I,J) = MOD(I*J, 7) - 3
*$ACC DATA COPY(/GRID/)                                                 LEG00140
c$acc+ copyin(/COEF/)
      DO 20 IT = 1, 2
!$ACC PARALLEL LOOP
!$ACC1  COLLAPSE(2)
      DO 20 J = 1, NY
      D O 20 I = 1, N X
         IF (U(I,J) .EQ. 0) GO TO 20
         V(I,J) = V(I,J) + SQ(U(I-1,J))                                 LEG00220
C        A comment between the lines of a statement.
     $          - BLEND(U(I+1,J), 1 0.D0)   ! isn't code
   20 CONTINUE
C$ACC KERNELS
      S = 0
      DO 30, I = 1, NX
         S = S + V(I,3)
   30 CONTINUE
C$ACC END KERNELS
C$ACC PARALLEL LOOP
	DO 70 I = 1, NX
	  IF (U(I,2)) 40, 50, 60
   40	  W(I) = -S
	  GOTO 70
   50	  W(I) = 1
	  GOTO 70
   60	  DO 62 K = 1, NY
	    IF (U(I,K) .GT. 2) GOTO 64
   62	  CONTINUE
   64	  W(I) =
	1   K
	  GO TO (66, 70), MOD(I,3)
	  W(I) = W(I) + 100
   66	  W(I) = W(I) + 1000
   70	CONTINUE
C$ACC PARALLEL LOOP
      DO 80 I = 1, (NX+2)*NY
   80 FLAT(I) = FLAT(I) + I
C$ACC END DATA
      WRITE (*, 90) U(3,4), V(5,6), V(NX,NY), W
   90 FORMAT (6H IT'S!, 4(1X, E20.12))
      END

      FUNCTION BLEND(X, Y)
C$ACC ROUTINE SEQ
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /COEF/ WEIGHT, IGNORE
      DIMENSION C(2)
      DATA C /2.0D0, 3.0D0/
      BLEND = C(1) * X
      IF (X .LT. 0) RETURN
      BLEND = BLEND + WEIGHT * Y * C(2)
      RETURN
      END

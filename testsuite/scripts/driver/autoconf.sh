#!/bin/bash
# Autoconf's probes, good and failing, give the same answers as with cc; then `make -j`.
cp "$HERE"/parts/{main.c,scale.c,scale.h} .
cat >configure.ac <<'END'
AC_INIT([scale], [1])
AC_PROG_CC
AC_CHECK_HEADERS([openacc.h no_such_header.h])
AC_CHECK_FUNCS([acc_init no_such_function])
AC_CHECK_SIZEOF([long])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
cat >Makefile.in <<'END'
CC = @CC@
CFLAGS = @CFLAGS@
main: main.o scale.o
END
autoconf
./configure CC='acc2mncl-cc --target=cpu' >answers
for answer in "openacc.h... yes" "no_such_header.h... no" "acc_init... yes" "no_such_function... no" \
  "size of long... 8" "cross compiling... no"; do
  grep -qF "$answer" answers
done
make -s -j 2
same 42 "$(ACC2MNCL_STATS=stats.json ./main)"
same 1 "$(jq .device_launches stats.json)"

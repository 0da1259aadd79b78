#!/bin/bash
# The MNCL as it stands is what is checked and what runs, on the emulator and with the SDK's steps.
cat >'add one.c' <<'END'
#include <stdio.h>
int main(void) {
  static double a[100];
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    a[i] += 1.5;
  printf("%g\n", a[99]);
}
END
acc2mncl --target=mncore2 'add one.c' -o out
sed -i 's/+ 1\.5/+ 2.5/' 'out/add one.cl'
make -s -C out
same 2.5 "$('out/add one')"

# Stand-ins for the vendor's tools, which pass our checker's kernels along and log the host's calls.
mkdir -p sdk/bin sdk/lib sdk/include
cat >sdk/bin/clang <<'END'
#!/bin/bash
[[ $* == '-cc1 -O1 -triple=mncore2-unknown-unknown -target-cpu mncore2 -cl-std=CL2.0 '* ]] &&
  cp "${@: -3:1}" "${@: -1}"
END
cat >sdk/bin/vsmlink <<'END'
#!/bin/bash
stem=$3$(basename "$1" ._vsm)
mncl2-check "$1" "$2" -o "$stem.idma.dat" &&
  for kernel in "$stem"-*.idma.dat; do mv "$kernel" "${kernel%.idma.dat}.vsm"; done
END
cat >sdk/bin/assemble3 <<'END'
#!/bin/bash
[[ $2 == --output-file && $4 == --loader ]] && cp "$1" "$3.idma.dat"
END
chmod +x sdk/bin/*
cat >vendor.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
void *mnc2_open(int number) {
  puts("vendor");
  return ((void *(*)(int))dlsym(RTLD_NEXT, "mnc2_open"))(number);
}
END
cc -fPIC -c vendor.c
ar rc sdk/lib/libmnc2.a vendor.o
ar rc sdk/lib/libgpfn3.a
make -s -C out clean
make -s -C out SDK="$PWD/sdk"
same $'vendor\n2.5' "$('out/add one')"
acc2mncl-cc --target=mncore2 --sdk=sdk 'add one.c' -o direct
same $'vendor\n1.5' "$(./direct)"

sed -i 's/+ 2\.5/+ sqrt(2.5)/' 'out/add one.cl'
not make -s -C out 2>errors
grep -q "add one.cl:.*error: 'sqrt' is unavailable" errors

#!/bin/bash
# Modules are compiled apart, and what they tell other files travels in their .mod files.
cp "$HERE"/parts/{store,set_up,use_store}.f90 .
mkdir modules
build() {
  acc2mncl-fc --target=cpu -J modules -Wall -Werror -std=f2008 -c store.f90
  acc2mncl-fc --target=cpu -Imodules -c set_up.f90 use_store.f90
  acc2mncl-fc --target=cpu store.o set_up.o use_store.o -o program
}
build
same 291 "$(./program)"
same store.mod "$(ls modules)"
not compgen -G '*.mod'

# A build tool recompiles a module's users only if the .mod file changes.
cp modules/store.mod before
sed -i 's/100 \*/200 */' store.f90
build
not cmp -s before modules/store.mod
same 591 "$(./program)"

gfortran -J modules -c store.f90
fails_with "use_store.f90:5:14: error: 'bonus' is neither in this file" \
  acc2mncl-fc --target=cpu -Imodules -c use_store.f90

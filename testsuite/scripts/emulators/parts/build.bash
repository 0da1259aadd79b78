# shellcheck shell=bash
# Builds hand-written programs against the vendors' emulated interfaces.
headers=$BUILD/include/acc2mncl

# build_device SOURCE EXECUTABLE FLAGS...
build_device() {
  cc -O2 -Wall -Wextra -Werror -D_LARGEFILE64_SOURCE -I "$headers" "${@:3}" -shared -fPIC \
    -nostartfiles -Wl,-Bsymbolic "$HERE/parts/$1" -o "$2"
}

# build_host SOURCE EXECUTABLE
build_host() {
  # shellcheck disable=SC2086 # FLAGS is a list of words
  cc -O1 $FLAGS -Wall -Wextra -Werror -D_LARGEFILE64_SOURCE -I "$headers" "$HERE/parts/$1" -o "$2" \
    -L "$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lacc2mncl
}

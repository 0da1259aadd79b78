# shellcheck shell=bash
# shellcheck disable=SC2086 # FLAGS is a list of words
# No false alarm on the examples. One of them leaves out an update on purpose.
for source in "$ROOT"/examples/*.{c,f,f90}; do
  compiler=acc2mncl-fc
  [[ $source != *.c ]] || compiler=acc2mncl-cc
  [[ $source != */stencil7.c ]] || continue # too large to be quick
  $compiler $FLAGS --target=cpu --check -O1 "$source" -o example -lm
  if [[ $source == */separate_memory.c ]]; then
    fails_with "and no 'update" ./example
  else
    same '' "$(./example 2>&1 >/dev/null)"
  fi
done

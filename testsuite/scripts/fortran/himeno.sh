#!/bin/bash
# Himeno is divided alike and moves the same bytes in both languages.
for target in mncore mncore2; do
  for source in himeno.c himeno.f90; do
    wrapper=$([[ $source == *.c ]] && echo cc || echo fc)
    "acc2mncl-$wrapper" --target=$target --info "$ROOT/examples/$source" -o program 2>$source.info
    ACC2MNCL_STATS=$source.json ./program >/dev/null
    grep -v -e modelled_cycles -e '"file"' -e '"line"' $source.json >$source.counts
  done
  grep -q '"halo": [1-9]' himeno.c.counts
  diff himeno.c.counts himeno.f90.counts
done

#!/bin/bash
# The IR after any pass is valid under the schema, and resuming from it gives the source's files.
acc2mncl --ir-schema | diff - "$ROOT/docs/ir.rng"
passes=$(acc2mncl --emit-ir=? 2>&1 | sed 's/.*they are: //; s/,//g' || true)

# round_trip SOURCE TARGET PASS...; an empty pass stands for the front end.
round_trip() {
  local source=$1 target=$2 pass
  shift 2
  rm -rf direct
  acc2mncl --target="$target" -DUNUSED=1 "$source" -o direct -w
  for pass in "$@"; do
    rm -rf resumed
    acc2mncl --target="$target" -DUNUSED=1 "--emit-ir${pass:+=$pass}" "$source" -o ir.xml -w
    xmllint --noout --quiet --huge --relaxng "$ROOT/docs/ir.rng" ir.xml
    acc2mncl --emit-ir ir.xml | diff - ir.xml
    acc2mncl ir.xml -o resumed
    diff -r direct resumed
    acc2mncl -DUNUSED=1 ir.xml -o resumed -w
    diff -r direct resumed
  done
}

for source in "$ROOT"/examples/*.{c,f,f90}; do
  for target in $TARGETS; do
    round_trip "$source" "$target" "${passes##* }"
  done
done
for source in "$ROOT"/examples/{himeno.c,nbody.c,gemm.c,heat.f90}; do
  # shellcheck disable=SC2086
  round_trip "$source" mncore "" $passes
done

# Bytes that XML cannot hold, and the sign that stands in for them.
odd=$'\x82\xa0 \xe9 \x01\x0c \xef\xbf\xbf \xc0\x80 \xed\xa0\x80 ␛41 ]]> <!DOCTYPE &amp;'
{
  printf 'const char *odd = "%s";\r\n' "$odd"
  cat "$ROOT/examples/vecadd.c"
} >$'odd\xe9.c'
round_trip $'odd\xe9.c' cpu ""
LC_ALL=C grep -rqF "$odd" resumed

# The front end's IR suits any target; a pass's does not.
acc2mncl --emit-ir "$ROOT/examples/vecadd.c" -o ir.xml
acc2mncl --target=mppa ir.xml -o from_xml
acc2mncl --target=mppa "$ROOT/examples/vecadd.c" -o from_source
diff -r from_source from_xml
acc2mncl "--emit-ir=${passes##* }" ir.xml -o late.xml
fails_with "already run" acc2mncl --target=mppa late.xml -o out
fails_with "already past" acc2mncl "--emit-ir=${passes%% *}" late.xml

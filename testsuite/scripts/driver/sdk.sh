#!/bin/bash
# --sdk runs the vendor's compiler. Here that is a script whose output is its command line,
# followed by the objects that it was given.
mkdir -p "the sdk/bin"
cat >"the sdk/bin/kvx-cos-gcc" <<'END'
#!/bin/bash
words="$*" objects=(/dev/null)
while (($#)); do
  case $1 in
  -o) output=$2 && shift ;;
  *.o) objects+=("$1") ;;
  esac
  shift
done
{ echo "vendor: $words" && cat "${objects[@]}"; } >"$output"
END
chmod +x "the sdk/bin/kvx-cos-gcc"
cp "$HERE"/parts/{main.c,scale.c,scale.h,sum.c} .

acc2mncl-cc --target=mppa "--sdk=the sdk" -DMARK -c scale.c
grep -q '^vendor: .*-DMARK.*scale_host.c' scale.o
acc2mncl-cc --target=mppa "--sdk=the sdk" scale.o sum.c -lextra -o program
grep -q '^vendor: .*-lextra .*-lmppa_async' program
grep -q 'scale_regions.c' program
grep -q 'sum_regions.c' program

acc2mncl --target=mppa sum.c -o out
ln -s "the sdk" sdk
make -s -C out SDK="$PWD/sdk"
grep -q '^vendor: .*-lmppa_async' out/sum

fails_with "has no SDK" acc2mncl-cc --target=cpu --sdk=sdk sum.c
test ! -e a.out

#!/bin/bash
# Whatever stops a run, inputs and earlier output stay as they were, and nothing is left behind.
mkdir temporary kept
export TMPDIR=$PWD/temporary
cd kept || exit
cp "$HERE/parts/sum.c" .
acc2mncl sum.c -o out
acc2mncl --emit-ir sum.c -o sum.xml
acc2mncl-cc -c sum.c
sed 's/parallel loop/parallel lop/' sum.c >bad.c
mkdir own linked blocked blocked/sum.cl
echo 'all:' >own/Makefile
ln -s ../sum.c linked/sum.cl

snapshot() {
  find . "$TMPDIR" -type f -exec md5sum {} + -o -print | sort
}
before=$(snapshot)
changes_nothing() {
  fails_with "$@"
  same "$before" "$(snapshot)"
}

changes_nothing "bad.c:9:" acc2mncl bad.c -o out
changes_nothing "bad.c:9:" acc2mncl bad.c -o new/folder
changes_nothing "bad.c:9:" acc2mncl --emit-ir bad.c -o sum.xml
changes_nothing "bad.c:9:" acc2mncl-cc -c bad.c -o sum.o
changes_nothing "would overwrite the input" acc2mncl sum.c -o linked
changes_nothing "would overwrite the input" acc2mncl --emit-ir sum.c -o ./sum.c
changes_nothing "would overwrite the input" acc2mncl --emit-ir sum.xml -o sum.xml
changes_nothing "would overwrite the input" acc2mncl-cc -c sum.c -o linked/sum.cl
changes_nothing "was not written by acc2mncl" acc2mncl sum.c -o own
changes_nothing "not a regular file" acc2mncl sum.c -o blocked
changes_nothing "cannot write" acc2mncl sum.c -o bad.c

# A limit on file size fails a write halfway, as a full disk does.
with_little_room() (
  ulimit -f 1
  "$@"
)
changes_nothing "File too large" with_little_room acc2mncl --target=cpu sum.xml -o out
changes_nothing "File too large" with_little_room acc2mncl sum.xml -o new/folder
cp sum.xml ../copy.xml
changes_nothing "File too large" with_little_room acc2mncl --emit-ir ../copy.xml -o sum.xml
changes_nothing "No space left" acc2mncl --emit-ir sum.c -o /dev/full

# A host compiler that preprocesses, but then does what $TROUBLE says.
cat >../troubled-cc <<'END'
#!/bin/bash
[[ " $* " == *_regions.c* ]] || exec cc "$@"
eval "$TROUBLE"
END
chmod +x ../troubled-cc
troubled=(acc2mncl-cc --cc=../troubled-cc -c sum.c)
changes_nothing "cannot run '../absent-cc'" acc2mncl-cc --cc=../absent-cc -c sum.c
TROUBLE='echo out of order >&2; exit 4' changes_nothing "out of order" "${troubled[@]}"
TROUBLE='kill -KILL $$' changes_nothing "signal" "${troubled[@]}"

for signal in TERM KILL; do
  TROUBLE="kill -$signal \$PPID" not "${troubled[@]}"
  for _ in $(seq 600); do
    [[ -n $(ls "$TMPDIR") ]] || break
    sleep 0.1
  done
  same "$before" "$(snapshot)"
done

#!/bin/bash
# The page as a real browser lays it out.
source='<i>&".c'
markup='/* </pre><script>document.title = 1</script> &amp; */'
{ echo "$markup" && cat "$ROOT/examples/stencil7.c"; } >"$source"
acc2mncl-cc -DSTEPS=2 "$source" -o program
ACC2MNCL_STATS=run.json ./program >/dev/null
acc2mncl --report=page.html --stats=run.json "$source"

cat page.html "$HERE/parts/probe.html" >probed.html
browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync
  --disable-background-networking --disable-component-update "--user-data-dir=$PWD/profile")
((EUID != 0)) || browser+=(--no-sandbox)
"${browser[@]}" --window-size=1300,900 --dump-dom "file://$PWD/probed.html" 2>/dev/null |
  sed 's/<[^>]*>//g' | base64 --decode >facts.json
fact() {
  jq -r "$1" facts.json
}

same "0 0 0 true false" "$(fact '"\(.scripts) \(.requests) \(.deadLinks) \(.sideBySide) \(.scrollsSideways)"')"
[[ $(fact .linkShows) == "__kernel void main_kernel1("* ]]
[[ $(fact .source) == *"$source$markup"* ]]
same "L2B 4 × 2 × 2; L1B 2 × 2 × 2; MAB 2 × 4 × 2; PE 1 × 1 × 4; Block 8 × 8 × 4" "$(fact .captions)"
same 0.67 "$(fact .ownShare)" # 4 cells of 6
same "$(jq -r '"\(.bytes.load) \(.bytes.store) \(.bytes.halo) \(.modelled_cycles)"' run.json)" "$(fact .total)"
same "$(jq .bytes.halo run.json)" "$(fact .halo)"

# Every target, both languages, and sizes that are not known.
for target in $TARGETS; do
  for example in division.c laplace.c nbody.c heat.f90; do
    acc2mncl -w --target="$target" --report=other.html "$ROOT/examples/$example"
    grep -q 'id="code-' other.html
  done
done
acc2mncl-cc --target=epiphany --report=other.html -c "$ROOT/examples/life.c"
grep -q 'with its halo' other.html

fails_with "not the statistics of a run on cpu" acc2mncl --target=cpu --report=new.html --stats=run.json "$source"
fails_with "page.html:1:" acc2mncl --report=new.html --stats=page.html "$source"
fails_with "would overwrite the input" acc2mncl --report=run.json --stats=run.json "$source"
test ! -e new.html

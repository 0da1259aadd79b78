# shellcheck shell=bash
# The bytes that the emulators count for one pass over arrays: the data, and a little for commands.
cat >scale.c <<'END'
static float from[400000], to[400000];
int main(void) {
#pragma acc parallel loop copyin(from) copyout(to)
  for (int i = 0; i < 400000; i++)
    to[i] = from[i] + 1;
  return to[399999] != 1;
}
END
for chip in epiphany:16:32768 epiphany64:64:32768 mppa:80:4194304 mppa-bostan:256:2097152; do
  IFS=: read -r target pes memory <<<"$chip"
  # shellcheck disable=SC2086 # FLAGS is a list of words
  acc2mncl-cc $FLAGS --target="$target" scale.c -o scale
  ACC2MNCL_STATS=stats.json ./scale
  jq -e --argjson pes "$pes" --argjson memory "$memory" '
    (.bytes.load, .bytes.store | . / 1600000) as $share
    | if $share >= 1 and $share < 1.05 and .bytes.halo == 0 and .pes_used == $pes
        and .peak_local_bytes > $memory / 2 and .peak_local_bytes <= $memory and .modelled_cycles > 0
      then true else error(tojson) end' stats.json >/dev/null
done

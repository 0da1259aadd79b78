#!/bin/bash
# Each of the tutorial's commands prints the lines that are shown after it, or longer ones.
blocks() {
  awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' "$ROOT/docs/tutorial.md"
}

blocks c >heat.c
blocks console >session
while IFS= read -r line; do
  case $line in
  '$ '*) bash -c "${line#'$ '}" >printed 2>&1 </dev/null || grep -q "error: the host reads" printed ;;
  ...) ;;
  *) grep -qF -- "$line" printed || same "$line" "$(cat printed)" ;;
  esac
done <session
test -s heat.html -a -s out/heat.cl

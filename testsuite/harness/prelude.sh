# shellcheck shell=bash
# Read before every script test.
unset BASH_ENV
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

# fails_with TEXT COMMAND...: the command exits 1 and says TEXT on its standard error.
fails_with() {
  local text=$1 said status=0
  shift
  said=$("$@" 2>&1 >/dev/null) || status=$?
  [[ $status == 1 && $said == *"$text"* ]] && return
  echo "expected exit 1 and '$text' from '$*', but got exit $status and: $said" >&2
  return 1
}

# same WANTED GOT
same() {
  [[ $1 == "$2" ]] && return
  echo "expected '$1', but got '$2'" >&2
  return 1
}

# not COMMAND...: unlike `!`, this stops the script.
not() {
  ! "$@"
}

# shellcheck shell=bash
# The runtime's errors and warnings say where, what and which addresses.
acc2mncl-cc --target=cpu "$HERE/parts/mistakes.c" -o mistakes
fails_with "mistakes.c:14: error: 'cells' (0x" ./mistakes absent
fails_with "40 bytes) is not present on the device" ./mistakes absent
fails_with "mistakes.c:16: error: 'cells' (0x" ./mistakes partly
fails_with "80 bytes) is only partly present: the device has 'cells' (0x" ./mistakes partly
ACC_DEVICE_NUM=first fails_with "ACC_DEVICE_NUM is 'first'" ./mistakes

same 99 "$(ACC2MNCL_STATS=stats.json ./mistakes 2>said)"
same 1 "$(grep -c "mistakes.c:8: warning: this loop runs on the host: 'to' is not on" said)"
grep -q '"host_launches": 2' stats.json
same 99 "$(ACC_DEVICE_TYPE=host ./mistakes 2>&1)"

acc2mncl-cc --target=cpu --require-offload "$HERE/parts/mistakes.c" -o strict
fails_with "mistakes.c:8: error: this loop cannot run on cpu" ./strict

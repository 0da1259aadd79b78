/* Drives builtins.cl through the mnc2_* calls, and checks each PE against the reference. */
#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <mnc2.h>
#include <string.h>

enum { PES = 4096, OUT = 4 * PES * sizeof(double), FLAGS = 2 * OUT, IDS = 3 * OUT };
enum { GO = 1, DONE = 2 };

static mnc2_device_t device;
static double in[4 * PES], out[4][PES];

/* Nothing happens until the host sends the tag, nor before it waits. */
static void run(const char *path) {
  mnc2_kernel_t kernel = mnc2_load_kernel(device, path);
  assert(mnc2_exec_kernel(kernel) == MNC2_SUCCESS);
  assert(mnc2_recv(device, out, OUT, sizeof out, DONE) == MNC2_ERROR_TIMEOUT);
  assert(mnc2_send(device, in, 0, sizeof in, GO) == MNC2_SUCCESS);
  assert(mnc2_recv(device, out, OUT, sizeof out, DONE) == MNC2_SUCCESS);
  mnc2_free_kernel(kernel);
}

static void send_tables(void) {
  static uint64_t ids[PES], flags[PES];
  const int units[] = {4, 64, 512, PES}, right_bits[] = {0, 2, 4, 8};
  for (int pe = 0; pe < PES; pe++) {
    ids[pe] = pe;
    for (int level = 0; level < 4; level++)
      if (pe % units[level] == 0 || (pe + 1) % units[level] == 0)
        flags[pe] = (pe % 2 ? 1 : 2) << right_bits[level];
  }
  assert(mnc2_send(device, ids, IDS, sizeof ids, 0) == MNC2_SUCCESS);
  assert(mnc2_send(device, flags, FLAGS, sizeof flags, 0) == MNC2_SUCCESS);
}

static void check_moves(void) {
  run("k-shifts.idma.dat");
  for (int pe = 0; pe < PES; pe++) {
    assert(out[0][pe] == (pe ? pe - 1 : 0));
    assert(out[1][pe] == (pe & ~15) + (pe + 4) % 16);
    assert(out[2][pe] == (pe < 32 ? -pe : pe - 32));
    assert(out[3][pe] == (pe ^ 1024));
  }
  run("k-streams.idma.dat");
  double worst = 0;
  for (int pe = 0; pe < PES; pe++) {
    assert(out[0][pe] == 9 && out[1][pe] == pe && isnan(out[2][pe]));
    worst = fmax(worst, fabs(out[3][pe] * sqrt(pe + 1) - 1));
  }
  assert(worst > 0x1p-7 && worst < 0x1p-5);
  run("k-records.idma.dat");
  for (int record = 0; record < PES; record++)
    assert(out[0][4 * (record % 1024) + record / 1024] == 4 * record + 1);
  run("k-sums.idma.dat");
  for (int partial = 0; partial < 4; partial++)
    assert(out[0][partial] == 1024 * (2046 + partial));
}

static void check_halves(void) {
  float lower_then_upper[2] = {3, 7};
  memcpy(in, lower_then_upper, sizeof lower_then_upper);
  run("k-halves.idma.dat");
  memcpy(lower_then_upper, out, sizeof lower_then_upper);
  assert(lower_then_upper[0] == 7 * 0.1F && lower_then_upper[1] == 4);
}

int main(int count, char **words) {
  device = mnc2_open(0);
  for (int index = 0; index < 4 * PES; index++)
    in[index] = index;
  if (count == 1)
    send_tables();
  check_moves();
  check_halves();
  assert(mnc2_send(device, in, 4, 8, 0) == MNC2_ERROR_PARAM);
  assert(mnc2_send(device, in, (4 << 20) - 8, 16, 0) == MNC2_ERROR_PARAM);
  assert(!mnc2_load_kernel(device, words[0]));
  mnc2_close(device);
}

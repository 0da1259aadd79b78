/* mppa_host EXECUTABLE coolidge|bostan MISTAKE */
#include "ring.h"

#include <mppa/mppa_async.h>
#include <mppa/mppa_power.h>
#include <mppa/mppa_rpc.h>
#include <mppa/utask.h>

static void *serve(void *unused) {
  mppa_rpc_server_start();
  return unused;
}

int main(int argc, char **argv) {
  static Job job;
  if (argc != 4)
    return 2;
  int is_bostan = strcmp(argv[2], "bostan") == 0, clusters = is_bostan ? 16 : 5;
  set_up_job(&job, clusters, argv[3]);

  acc2mncl_emulate_mppa(is_bostan ? ACC2MNCL_BOSTAN : ACC2MNCL_COOLIDGE);
  mppa_rpc_server_init(1, 0, clusters);
  mppa_async_server_init();
  const char *arguments[] = {job.mistake, NULL};
  for (int cluster = 0; cluster < clusters; cluster++)
    mppa_power_base_spawn(cluster, argv[1], arguments, NULL, MPPA_POWER_SHUFFLING_ENABLED);
  utask_t server;
  utask_create(&server, NULL, serve, NULL);
  mppa_async_segment_t ddr;
  mppa_async_segment_create(&ddr, 1, &job, sizeof job, 0, 0, NULL);
  mppa_async_evalcond(&job.finished, clusters, MPPA_ASYNC_COND_EQ, NULL);
  int failed = check_job(&job);
  for (int cluster = 0, status; cluster < clusters; cluster++) {
    mppa_power_base_waitpid(cluster, &status, 0);
    failed |= status != cluster;
  }
  mppa_async_server_final();
  mppa_rpc_server_free();
  return failed;
}

/* epiphany_host EXECUTABLE CORES_A_SIDE MISTAKE */
#include "ring.h"

#include <epiphany/e-loader.h>
#include <stdlib.h>

static void wait_for_core(e_mem_t *window, int core) {
  for (int done = 0; !done;)
    e_read(window, 0, 0, offsetof(Job, done) + core * sizeof done, &done, sizeof done);
}

int main(int argc, char **argv) {
  static Job job;
  if (argc != 4)
    return 2;
  int side = (int)strtol(argv[2], NULL, 10);
  set_up_job(&job, side * side, argv[3]);

  e_epiphany_t group;
  e_mem_t window;
  acc2mncl_emulate_epiphany(side);
  e_init(NULL);
  e_open(&group, 0, 0, side, side);
  e_alloc(&window, 0, sizeof job);
  e_load_group(argv[1], &group, 0, 0, side, side, E_FALSE);
  e_write(&window, 0, 0, strcmp(job.mistake, "host overflow") == 0, &job, sizeof job);
  e_start_group(&group);
  int go = 1;
  for (int core = 0; core < job.workers; core++)
    e_write(&group, core / side, core % side, 0x2000, &go, sizeof go);
  for (int core = 0; core < job.workers; core++)
    wait_for_core(&window, core);
  e_read(&window, 0, 0, offsetof(Job, matrix), job.matrix, sizeof job.matrix);
  e_close(&group);
  e_finalize();
  return check_job(&job);
}

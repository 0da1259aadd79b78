#include "runtime/mncore2/card.h"

#include "runtime/core/services.h"
#include "runtime/layout/mncore2.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uthash.h>

enum { STAGING_WORDS = MNCORE2_LARGEST_PART * MNCORE2_PES };
/* The staging memory ends with room for what a kernel writes to say that it has finished. */
static const size_t staging_bytes = (STAGING_WORDS + MNCORE2_PARTIALS) * sizeof(double);

typedef struct {
  const acc2mncl_mncore2_file *file;
  const char *name;
} KernelKey;

typedef struct {
  KernelKey key;
  mnc2_kernel_t kernel;
  UT_hash_handle hh;
} LoadedKernel;

static struct {
  acc2mncl_mncore2_api api;
  mnc2_device_t device;
  void *staging;
  LoadedKernel *kernels;
} card;

static void require_success(const char *call, int status) {
  if (status != MNC2_SUCCESS)
    fail_at(NULL, 0, "%s failed with error %d", call, status);
}

double *card_staging(void) {
  return card.staging;
}

void send_to_card(long address, long words) {
  require_success("mnc2_send", card.api.send(card.device, card.staging, address * sizeof(double),
                                             words * sizeof(double), 0));
}

void receive_from_card(long address, long words) {
  require_success("mnc2_recv", card.api.recv(card.device, card.staging, address * sizeof(double),
                                             words * sizeof(double), 0));
}

static void send_tables(void) {
  uint64_t *table = card.staging;
  for (int pe = 0; pe < MNCORE2_PES; pe++)
    table[pe] = pe;
  send_to_card(MNCORE2_IDS_ADDRESS, MNCORE2_PES);
  for (int pe = 0; pe < MNCORE2_PES; pe++)
    table[pe] = boundary_flags(pe);
  send_to_card(MNCORE2_FLAGS_ADDRESS, MNCORE2_PES);
}

void open_card(const acc2mncl_mncore2_api *api) {
  if (card.device)
    return;
  card.api = *api;
  card.device = api->open(0);
  card.staging = card.device ? api->alloc_host_buffer(card.device, staging_bytes) : NULL;
  if (!card.staging)
    fail_at(NULL, 0, "cannot open the MN-Core 2");
  send_tables();
}

/* After the rest of the runtime, which may still want data back. */
__attribute__((destructor(101))) static void close_card(void) {
  LoadedKernel *loaded = card.kernels;
  HASH_CLEAR(hh, card.kernels);
  for (LoadedKernel *next; loaded; loaded = next) {
    next = loaded->hh.next;
    card.api.free_kernel(loaded->kernel);
    free(loaded);
  }
  if (card.staging) {
    card.api.free_host_buffer(card.device, card.staging, staging_bytes);
    card.api.close(card.device);
  }
  card.device = card.staging = NULL;
}

static const char *find_kernel(KernelKey key, size_t *bytes) {
  const char *end = key.file->kernels_end;
  for (const char *line = key.file->kernels; line < end;) {
    const char *line_end = memchr(line, '\n', end - line);
    const char *space = line_end ? memchr(line, ' ', line_end - line) : NULL;
    if (!space || (*bytes = strtoul(space, NULL, 10)) >= (size_t)(end - line_end))
      break;
    if (strlen(key.name) == (size_t)(space - line) && !memcmp(line, key.name, space - line))
      return line_end + 1;
    line = line_end + 1 + *bytes;
  }
  fail_at(NULL, 0, "the MNCL has no kernel '%s'", key.name);
}

/* The API loads only files, so the embedded kernel becomes one for a moment. */
static mnc2_kernel_t load_kernel(KernelKey key) {
  size_t bytes;
  const char *code = find_kernel(key, &bytes);
  int file = memfd_create("kernel", MFD_CLOEXEC);
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  mnc2_kernel_t kernel = file >= 0 && write(file, code, bytes) == (ssize_t)bytes
                             ? card.api.load_kernel(card.device, path)
                             : NULL;
  if (!kernel)
    fail_at(NULL, 0, "cannot load the kernel '%s'", key.name);
  close(file);
  return kernel;
}

void run_on_card(const acc2mncl_mncore2_file *file, const char *name) {
  KernelKey key;
  memset(&key, 0, sizeof key);
  key.file = file;
  key.name = name;
  LoadedKernel *loaded;
  HASH_FIND(hh, card.kernels, &key, sizeof key, loaded);
  if (!loaded) {
    loaded = allocate(sizeof *loaded);
    *loaded = (LoadedKernel){key, .kernel = load_kernel(key)};
    HASH_ADD(hh, card.kernels, key, sizeof key, loaded);
  }
  require_success("mnc2_exec_kernel", card.api.exec_kernel(loaded->kernel));
  require_success("mnc2_recv", card.api.recv(card.device, card_staging() + STAGING_WORDS,
                                             MNCORE2_DONE_ADDRESS * sizeof(double),
                                             MNCORE2_PARTIALS * sizeof(double), MNCORE2_DONE_TAG));
}

/* The mnc2_* calls. A queued kernel runs as late as the API allows, so that a host that changes
   the PDM without waiting gets a wrong result here, as it might on a board. */
#include "mnc2.h"

#include "runtime/core/services.h"
#include "runtime/emulators/mncore2/chip.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { QUEUE_DEPTH = 31 };

struct mnc2_device {
  Chip chip;
  uint64_t sent_tags, raised_tags;
  int queued;
  Image *queue[QUEUE_DEPTH]; /* oldest first */
};

struct mnc2_kernel {
  mnc2_device_t device;
  Image *image;
};

mnc2_device_t mnc2_open(int number) {
  if (number != 0)
    return NULL;
  mnc2_device_t device = allocate(sizeof *device);
  poison_words(device->chip.pdm, MNCORE2_PDM_WORDS);
  return device;
}

void mnc2_close(mnc2_device_t device) {
  if (device)
    free(device->chip.rows);
  free(device);
}

const char *mnc2_get_backend_name(mnc2_device_t device) {
  return device ? "emu:acc2mncl" : "unknown";
}

void *mnc2_alloc_host_buffer(mnc2_device_t device, size_t bytes) {
  return device ? malloc(bytes) : NULL;
}

void mnc2_free_host_buffer(mnc2_device_t device, void *buffer, size_t bytes) {
  (void)device, (void)bytes;
  free(buffer);
}

/* False if there is none, or it still waits for the host. */
static bool run_oldest(mnc2_device_t device) {
  const Image *image = device->queue[0];
  if (!device->queued || image->awaited_tags & ~device->sent_tags)
    return false;
  run_image(&device->chip, image);
  device->sent_tags &= ~image->awaited_tags;
  device->raised_tags |= image->raised_tags;
  memmove(device->queue, device->queue + 1, --device->queued * sizeof *device->queue);
  return true;
}

static bool is_transfer(mnc2_device_t device, const void *buffer, uint64_t offset, size_t bytes,
                        unsigned tag) {
  size_t capacity = sizeof device->chip.pdm;
  return device && buffer && bytes && (offset | bytes) % sizeof(Word) == 0 && bytes <= capacity &&
         offset <= capacity - bytes && tag <= MNCORE2_GREATEST_TAG;
}

int mnc2_send(mnc2_device_t device, const void *buffer, uint64_t pdm_offset, size_t bytes,
              unsigned tag) {
  if (!is_transfer(device, buffer, pdm_offset, bytes, tag))
    return MNC2_ERROR_PARAM;
  memcpy((char *)device->chip.pdm + pdm_offset, buffer, bytes);
  device->sent_tags |= 1UL << tag;
  return MNC2_SUCCESS;
}

int mnc2_recv(mnc2_device_t device, void *buffer, uint64_t pdm_offset, size_t bytes, unsigned tag) {
  if (!is_transfer(device, buffer, pdm_offset, bytes, tag))
    return MNC2_ERROR_PARAM;
  while (tag && !(device->raised_tags & 1UL << tag))
    if (!run_oldest(device))
      return MNC2_ERROR_TIMEOUT;
  device->raised_tags &= ~(1UL << tag);
  memcpy(buffer, (char *)device->chip.pdm + pdm_offset, bytes);
  return MNC2_SUCCESS;
}

static Image *read_image(FILE *file) {
  struct stat status;
  if (fstat(fileno(file), &status) || status.st_size < (long)sizeof(Image))
    return NULL;
  Image *image = allocate(status.st_size);
  if (fread(image, status.st_size, 1, file) == 1 && is_sound_image(image, status.st_size))
    return image;
  free(image);
  return NULL;
}

mnc2_kernel_t mnc2_load_kernel(mnc2_device_t device, const char *path) {
  FILE *file = device && path ? fopen(path, "rbe") : NULL;
  if (!file)
    return NULL;
  Image *image = read_image(file);
  fclose(file);
  if (!image)
    return NULL;
  mnc2_kernel_t kernel = allocate(sizeof *kernel);
  *kernel = (struct mnc2_kernel){device, image};
  return kernel;
}

int mnc2_exec_kernel(mnc2_kernel_t kernel) {
  if (!kernel)
    return MNC2_ERROR_PARAM;
  mnc2_device_t device = kernel->device;
  if (device->queued == QUEUE_DEPTH && !run_oldest(device))
    return MNC2_ERROR_TIMEOUT;
  device->queue[device->queued++] = kernel->image;
  return MNC2_SUCCESS;
}

int mnc2_wait_idma_idle(mnc2_device_t device) {
  if (!device)
    return MNC2_ERROR_PARAM;
  while (device->queued)
    if (!run_oldest(device))
      return MNC2_ERROR_TIMEOUT;
  return MNC2_SUCCESS;
}

void mnc2_free_kernel(mnc2_kernel_t kernel) {
  if (!kernel)
    return;
  if (mnc2_wait_idma_idle(kernel->device) != MNC2_SUCCESS)
    fail_at(NULL, 0, "mncore2: a kernel was freed while one waits for a tag that was never sent");
  free(kernel->image);
  free(kernel);
}

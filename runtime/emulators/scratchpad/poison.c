/* Large ranges are poisoned by mapping one poisoned file over them, copy on write. */
#include "runtime/emulators/scratchpad/poison.h"

#include "runtime/emulators/scratchpad/processor.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POISON = 0xFF, PATTERN_BYTES = 256 << 10 };

void poison(void *start, size_t bytes) {
  memset(start, POISON, bytes);
}

bool is_poison(const void *start, size_t bytes) {
  const unsigned char *at = start;
  return !bytes || (*at == POISON && memcmp(at, at + 1, bytes - 1) == 0);
}

static int pattern_file(void) {
  static int file = -1;
  if (file >= 0)
    return file;
  char page[4096];
  poison(page, sizeof page);
  file = memfd_create("poison", MFD_CLOEXEC);
  for (size_t written = 0; written < PATTERN_BYTES; written += sizeof page)
    if (write(file, page, sizeof page) != sizeof page)
      fault("cannot make device memory: %s", strerror(errno));
  return file;
}

void poison_lazily(void *start, size_t bytes) {
  char *at = start, *end = at + bytes;
  size_t head = -(uintptr_t)at % getpagesize();
  if (bytes >= head + PATTERN_BYTES) {
    poison(at, head);
    for (at += head; end - at >= PATTERN_BYTES; at += PATTERN_BYTES)
      if (mmap(at, PATTERN_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, pattern_file(),
               0) == MAP_FAILED)
        fault("cannot make device memory: %s", strerror(errno));
  }
  poison(at, end - at);
}

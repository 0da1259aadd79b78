/* Fibres on Boost.Context's lowest layer, which has C linkage but only a C++ header. */
#include "runtime/emulators/common/fibre.h"

#include "runtime/core/services.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  void *context;
  void *data;
} Transfer;

Transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t bytes, void (*start)(Transfer));

struct Fibre {
  char *bottom, *top;
  void (*body)(void *);
  void *argument;
  char *context; /* a stopped fibre's registers, which are the last thing on its stack */
  void *caller;
  bool is_finished;
};

static size_t page_bytes(void) {
  return (size_t)sysconf(_SC_PAGESIZE);
}

static void start(Transfer transfer) {
  Fibre *fibre = transfer.data;
  fibre->caller = transfer.context;
  fibre->body(fibre->argument);
  fibre->is_finished = true;
  fibre_yield(fibre);
}

Fibre *fibre_create(size_t stack_bytes, void (*body)(void *), void *argument) {
  size_t page = page_bytes(), bytes = page + (stack_bytes + page - 1) / page * page;
  char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory, page, PROT_NONE))
    fail_at(NULL, 0, "out of memory for an emulated PE's stack");
  Fibre *fibre = allocate(sizeof *fibre);
  *fibre =
      (Fibre){.bottom = memory + page, .top = memory + bytes, .body = body, .argument = argument};
  fibre_restart(fibre);
  return fibre;
}

void fibre_destroy(Fibre *fibre) {
  ASAN_UNPOISON_MEMORY_REGION(fibre->bottom, fibre->top - fibre->bottom);
  munmap(fibre->bottom - page_bytes(), fibre->top - fibre->bottom + page_bytes());
  free(fibre);
}

void fibre_restart(Fibre *fibre) {
  fibre->context = make_fcontext(fibre->top, fibre->top - fibre->bottom, start);
  fibre->is_finished = false;
}

void fibre_resume(Fibre *fibre) {
  fibre->context = jump_fcontext(fibre->context, fibre).context;
}

void fibre_yield(Fibre *fibre) {
  fibre->caller = jump_fcontext(fibre->caller, NULL).context;
}

bool fibre_is_finished(const Fibre *fibre) {
  return fibre->is_finished;
}

char *fibre_stack_bottom(const Fibre *fibre) {
  return fibre->bottom;
}

char *fibre_stack_top(const Fibre *fibre) {
  return fibre->top;
}

size_t fibre_image_bytes(const Fibre *fibre) {
  return fibre->top - fibre->context;
}

void fibre_save(Fibre *fibre, void *image) {
  ASAN_UNPOISON_MEMORY_REGION(fibre->context, fibre_image_bytes(fibre));
  memcpy(image, fibre->context, fibre_image_bytes(fibre));
}

void fibre_restore(Fibre *fibre, const void *image, size_t bytes) {
  fibre->context = memcpy(fibre->top - bytes, image, bytes);
  fibre->is_finished = false;
}

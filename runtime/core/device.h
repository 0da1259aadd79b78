/* The program's one accelerator: its target, the lock that guards the runtime, and its buffers. */
#ifndef RUNTIME_CORE_DEVICE_H
#define RUNTIME_CORE_DEVICE_H

#include "runtime/core/intervals.h"
#include "runtime/core/messages.h"
#include "runtime/core/services.h"

typedef struct {
  /* Both are NULL until the first directive. */
  const acc2mncl_target *target;
  const Machine *machine;
  /* Puts the nodes of --mpi above the unit's target, or is NULL. */
  const acc2mncl_target *(*wrap)(const acc2mncl_unit *unit);
  size_t used_bytes;
  /* Host code has been given a device address, and may hand it to a library after a wait. */
  bool has_shown_addresses;
} Device;

extern Device device;

void lock_runtime(void);
/* Fails if any thread has the lock, this one included. */
bool try_lock_runtime(void);
void unlock_runtime(void);

/* The first unit picks the target, and the others must agree. */
void open_device(const acc2mncl_unit *unit, Site site);
void drain_device(void);
/* True once for each kernel, so that a warning about it is not repeated. */
bool is_first_notice(const acc2mncl_kernel *kernel);
/* A warning, or an error if the unit requires offloading. */
void report_fallback(const acc2mncl_unit *unit, const acc2mncl_kernel *kernel, const char *reason);

/* Returns NULL if memory has run out. The buffer starts `skew` bytes after a cache line. */
Buffer *create_buffer(const char *name, size_t bytes, size_t skew);
/* A buffer's users are its mappings, or whoever created it. It goes with the last of them. */
void add_buffer_user(Buffer *buffer);
void remove_buffer_user(Buffer *buffer);
/* Makes host memory a buffer, with one user, at no cost. */
Buffer *borrow_buffer(const char *name, Interval host);
/* Any buffer that overlaps these device addresses, or NULL. */
Buffer *find_buffer(Interval addresses);
void visit_buffers(Interval addresses, void (*visit)(Buffer *buffer, void *context), void *context);

/* Lets the host touch device memory. */
void claim_bytes(Buffer *buffer, const char *first, size_t bytes, Intent intent);
/* For host code that has asked for its address, perhaps to pass it to a library. */
void show_buffer(Buffer *buffer);
void claim_all_buffers(void);
/* For a kernel that may have stored anywhere. */
void define_all_buffers(void);
void write_device(Buffer *buffer, char *address, const void *source, size_t bytes);
void read_device(Buffer *buffer, const char *address, void *destination, size_t bytes);

#endif

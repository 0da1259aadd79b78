/* The part of Kalray's one-sided communication library that our emulator implements. Names and
   argument orders come from published programs for Bostan; the exact types are inferred. A null
   event makes a call wait. */
#ifndef ACC2MNCL_MPPA_ASYNC_H
#define ACC2MNCL_MPPA_ASYNC_H

#include <stddef.h>
#include <sys/types.h>

#pragma GCC visibility push(default)

/* The members of these two are the emulator's own. */
typedef struct {
  unsigned long long serial;
} mppa_async_segment_t;

typedef struct {
  char unused; /* an event is known by its address */
} mppa_async_event_t;

/* A block's corner and the extents of the array round it, in elements; x varies fastest. */
typedef struct {
  int xpos, ypos, xdim, ydim;
} mppa_async_point2d_t;

typedef struct {
  int xpos, ypos, zpos, xdim, ydim, zdim;
} mppa_async_point3d_t;

typedef enum { MPPA_ASYNC_COND_EQ, MPPA_ASYNC_COND_GT, MPPA_ASYNC_COND_GE } mppa_async_cond_t;

/* The I/O program calls the first two, and each cluster the others. */
int mppa_async_server_init(void);
int mppa_async_server_final(void);
int mppa_async_init(void);
int mppa_async_final(void);

int mppa_async_segment_create(mppa_async_segment_t *segment, unsigned long long ident, void *local,
                              size_t size, unsigned flags, int multi, mppa_async_event_t *event);
/* Waits until a segment with that `ident` exists. */
int mppa_async_segment_clone(mppa_async_segment_t *segment, unsigned long long ident, void *global,
                             size_t size, mppa_async_event_t *event);
int mppa_async_segment_destroy(mppa_async_segment_t *segment);
/* A cluster's local memory. An offset taken in one cluster holds for all that run its program. */
const mppa_async_segment_t *mppa_async_default_segment(int cluster);
int mppa_async_offset(const mppa_async_segment_t *segment, void *address, off64_t *offset);
/* Only Coolidge's PEs can load and store through the address of something in DDR. */
int mppa_async_address(const mppa_async_segment_t *segment, off64_t offset, void **address);

int mppa_async_get(void *local, const mppa_async_segment_t *segment, off64_t offset, size_t bytes,
                   mppa_async_event_t *event);
int mppa_async_put(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                   size_t bytes, mppa_async_event_t *event);

/* `count` runs of `size` bytes. Strides are in bytes, from start to start. */
int mppa_async_get_spaced(void *local, const mppa_async_segment_t *segment, off64_t offset,
                          size_t size, int count, size_t remote_stride, mppa_async_event_t *event);
int mppa_async_put_spaced(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                          size_t size, int count, size_t remote_stride, mppa_async_event_t *event);
int mppa_async_sget_spaced(void *local, const mppa_async_segment_t *segment, off64_t offset,
                           size_t size, int count, size_t local_stride, size_t remote_stride,
                           mppa_async_event_t *event);
int mppa_async_sput_spaced(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                           size_t size, int count, size_t local_stride, size_t remote_stride,
                           mppa_async_event_t *event);

/* `local` and `offset` name the arrays' first elements, not the block's. */
int mppa_async_sget_block2d(void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height,
                            const mppa_async_point2d_t *local_point,
                            const mppa_async_point2d_t *remote_point, mppa_async_event_t *event);
int mppa_async_sput_block2d(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height,
                            const mppa_async_point2d_t *local_point,
                            const mppa_async_point2d_t *remote_point, mppa_async_event_t *event);
int mppa_async_sget_block3d(void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height, int depth,
                            const mppa_async_point3d_t *local_point,
                            const mppa_async_point3d_t *remote_point, mppa_async_event_t *event);
int mppa_async_sput_block3d(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height, int depth,
                            const mppa_async_point3d_t *local_point,
                            const mppa_async_point3d_t *remote_point, mppa_async_event_t *event);

/* Waiting for a put only frees its source. The data arrives when a fence has been waited for. */
int mppa_async_event_wait(mppa_async_event_t *event);
int mppa_async_fence(const mppa_async_segment_t *segment, mppa_async_event_t *event);

/* Signals, on aligned `long long` counters. */
int mppa_async_postadd(const mppa_async_segment_t *segment, off64_t offset, int addend);
int mppa_async_poke(const mppa_async_segment_t *segment, off64_t offset, long long value);
int mppa_async_peek(const mppa_async_segment_t *segment, off64_t offset, long long *value,
                    mppa_async_event_t *event);
int mppa_async_evalcond(long long *local, long long value, mppa_async_cond_t condition,
                        mppa_async_event_t *event);

#pragma GCC visibility pop
#endif

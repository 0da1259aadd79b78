/* The contiguous, spaced, 2-D and 3-D forms of get and put. */
#include "runtime/emulators/mppa/async.h"
#include "runtime/emulators/mppa/cluster.h"

/* Every form names these parameters alike. */
#define REQUEST(gets)                                                                              \
  (Request) {                                                                                      \
    .call = __func__, .is_get = (gets), .local = local, .segment = segment, .offset = offset,      \
    .event = event                                                                                 \
  }
#define GET REQUEST(true)
#define PUT REQUEST(false)

static int spaced(Request request, size_t size, int count, size_t local_stride,
                  size_t remote_stride) {
  request.run = size;
  request.rows = count;
  request.planes = 1;
  request.near.row_stride = local_stride;
  request.far.row_stride = remote_stride;
  return request_transfer(&request);
}

static Side side_at(const mppa_async_point3d_t *point, long element, long width, long height,
                    long depth) {
  if (point->xpos < 0 || point->xpos + width > point->xdim || point->ypos < 0 ||
      point->ypos + height > point->ydim || point->zpos < 0 || point->zpos + depth > point->zdim)
    fault("overflow: a block of %ld x %ld x %ld at (%d,%d,%d) leaves its array of %d x %d x %d",
          width, height, depth, point->xpos, point->ypos, point->zpos, point->xdim, point->ydim,
          point->zdim);
  long row = element * point->xdim, plane = row * point->ydim;
  return (Side){point->xpos * element + point->ypos * row + point->zpos * plane, row, plane};
}

static int block3d(Request request, size_t element, int width, int height, int depth,
                   const mppa_async_point3d_t *local, const mppa_async_point3d_t *remote) {
  enter_async_call(request.call);
  request.run = element * width;
  request.rows = height;
  request.planes = depth;
  request.near = side_at(local, element, width, height, depth);
  request.far = side_at(remote, element, width, height, depth);
  return request_transfer(&request);
}

static int block2d(Request request, size_t element, int width, int height,
                   const mppa_async_point2d_t *local, const mppa_async_point2d_t *remote) {
  mppa_async_point3d_t near = {local->xpos, local->ypos, 0, local->xdim, local->ydim, 1};
  mppa_async_point3d_t far = {remote->xpos, remote->ypos, 0, remote->xdim, remote->ydim, 1};
  return block3d(request, element, width, height, 1, &near, &far);
}

int mppa_async_get(void *local, const mppa_async_segment_t *segment, off64_t offset, size_t bytes,
                   mppa_async_event_t *event) {
  return spaced(GET, bytes, 1, 0, 0);
}

int mppa_async_put(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                   size_t bytes, mppa_async_event_t *event) {
  return spaced(PUT, bytes, 1, 0, 0);
}

int mppa_async_get_spaced(void *local, const mppa_async_segment_t *segment, off64_t offset,
                          size_t size, int count, size_t remote_stride, mppa_async_event_t *event) {
  return spaced(GET, size, count, size, remote_stride);
}

int mppa_async_put_spaced(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                          size_t size, int count, size_t remote_stride, mppa_async_event_t *event) {
  return spaced(PUT, size, count, size, remote_stride);
}

int mppa_async_sget_spaced(void *local, const mppa_async_segment_t *segment, off64_t offset,
                           size_t size, int count, size_t local_stride, size_t remote_stride,
                           mppa_async_event_t *event) {
  return spaced(GET, size, count, local_stride, remote_stride);
}

int mppa_async_sput_spaced(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                           size_t size, int count, size_t local_stride, size_t remote_stride,
                           mppa_async_event_t *event) {
  return spaced(PUT, size, count, local_stride, remote_stride);
}

int mppa_async_sget_block2d(void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height,
                            const mppa_async_point2d_t *local_point,
                            const mppa_async_point2d_t *remote_point, mppa_async_event_t *event) {
  return block2d(GET, element, width, height, local_point, remote_point);
}

int mppa_async_sput_block2d(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height,
                            const mppa_async_point2d_t *local_point,
                            const mppa_async_point2d_t *remote_point, mppa_async_event_t *event) {
  return block2d(PUT, element, width, height, local_point, remote_point);
}

int mppa_async_sget_block3d(void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height, int depth,
                            const mppa_async_point3d_t *local_point,
                            const mppa_async_point3d_t *remote_point, mppa_async_event_t *event) {
  return block3d(GET, element, width, height, depth, local_point, remote_point);
}

int mppa_async_sput_block3d(const void *local, const mppa_async_segment_t *segment, off64_t offset,
                            size_t element, int width, int height, int depth,
                            const mppa_async_point3d_t *local_point,
                            const mppa_async_point3d_t *remote_point, mppa_async_event_t *event) {
  return block3d(PUT, element, width, height, depth, local_point, remote_point);
}

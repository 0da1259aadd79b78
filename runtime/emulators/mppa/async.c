/* Gets, puts, events and signals. A get is unfinished until its event is waited for, and then
   unseen until the cluster invalidates. A put is unfinished, then unfenced until a fence on its
   segment is waited for, and then unseen if it went to a cluster. Signals land at once, and so
   overtake all of these. */
#include "runtime/emulators/mppa/async.h"

#include "runtime/core/services.h"
#include "runtime/emulators/mppa/segment.h"

#include <stdint.h>
#include <stdlib.h>
#include <utlist.h>

enum { MAX_UNFENCED_PUTS = 8 };

struct Promise {
  Promise *prev, *next;
  const mppa_async_event_t *event;
  mppa_async_segment_t fenced; /* used if there is no counter */
  const long long *counter;
  long long value;
  mppa_async_cond_t condition;
};

static Segment *segment_of(const Transfer *put) {
  return find_segment(&(mppa_async_segment_t){put->lane});
}

static void arrive(Cluster *memory, Transfer **list, Transfer *transfer) {
  if (memory == &mppa.io)
    land_transfer(list, transfer);
  else
    move_transfer(&memory->unseen, list, transfer);
}

static void finish_transfer(Cluster *self, Transfer *transfer) {
  check_buffer_is_untouched(transfer);
  if (transfer->is_inbound) {
    arrive(self, &self->unfinished, transfer);
    return;
  }
  move_transfer(&self->unfenced, &self->unfinished, transfer);
  int count;
  DL_COUNT(self->unfenced, transfer, count);
  if (count > MAX_UNFENCED_PUTS)
    arrive(segment_of(self->unfenced)->home, &self->unfenced, self->unfenced);
}

static void finish_fence(Cluster *self, Segment *segment) {
  Transfer *put, *next;
  DL_FOREACH_SAFE(self->unfinished, put, next) {
    if (!put->is_inbound && put->lane == (long)segment->serial)
      finish_transfer(self, put);
  }
  DL_FOREACH_SAFE(self->unfenced, put, next) {
    if (put->lane == (long)segment->serial)
      arrive(segment->home, &self->unfenced, put);
  }
  set_unfenced(segment, self, false);
  note_progress();
}

static bool is_met(const void *subject) {
  const Promise *promise = subject;
  if (promise->condition == MPPA_ASYNC_COND_EQ)
    return *promise->counter == promise->value;
  return promise->condition == MPPA_ASYNC_COND_GT ? *promise->counter > promise->value
                                                  : *promise->counter >= promise->value;
}

static void keep_promise(Cluster *self, const Promise *promise, const char *call) {
  if (promise->counter)
    wait_for(is_met, promise, call);
  else
    finish_fence(self, find_segment(&promise->fenced));
}

static int make_promise(Cluster *self, Promise promise, const char *call) {
  if (promise.event) {
    Promise *kept = allocate(sizeof *kept);
    *kept = promise;
    DL_APPEND(self->promises, kept);
  } else {
    keep_promise(self, &promise, call);
  }
  return 0;
}

static Promise *take_promise(Cluster *self, const mppa_async_event_t *event) {
  Promise *promise;
  DL_SEARCH_SCALAR(self->promises, promise, event, event);
  if (promise)
    DL_DELETE(self->promises, promise);
  return promise;
}

int mppa_async_event_wait(mppa_async_event_t *event) {
  Cluster *self = enter_async_call(__func__);
  Transfer *transfer, *next;
  DL_FOREACH_SAFE(self->unfinished, transfer, next) {
    if (transfer->event == event)
      finish_transfer(self, transfer);
  }
  for (Promise *promise; (promise = take_promise(self, event)); free(promise))
    keep_promise(self, promise, __func__);
  return 0;
}

static void charge(double cycles) {
  if (current_processor)
    current_processor->cycles += cycles;
}

int mppa_async_fence(const mppa_async_segment_t *segment, mppa_async_event_t *event) {
  Cluster *self = enter_async_call(__func__);
  find_segment(segment);
  charge(ROUND_TRIP_CYCLES);
  return make_promise(self, (Promise){.event = event, .fenced = *segment}, __func__);
}

static void count_traffic(const Cluster *from, const Cluster *to, long bytes) {
  if (from == to)
    return;
  charge(ROUND_TRIP_CYCLES + bytes / mppa.model->link_rate);
  if (from != &mppa.io && to != &mppa.io) {
    device_counts.halo_bytes += bytes;
    return;
  }
  *(from == &mppa.io ? &device_counts.load_bytes : &device_counts.store_bytes) += bytes;
  mppa.chip.link_cycles += bytes / mppa.model->ddr_rate;
}

static void check_no_put_arriving(Cluster *writer, const Block *block) {
  if (find_writer(writer->unfenced, block))
    fault("missing fence: data is read while a put to it is still on its way");
  const Transfer *put = find_writer(writer->unfinished, block);
  if (put)
    fault("missing %s: data is read while a transfer to it is still on its way",
          put->is_inbound ? "wait" : "fence");
}

/* The DMA engine reads memory itself, so the caches hide nothing from it. */
static void prepare_source(Cluster *memory, const Block *block) {
  for (int i = 0; i < mppa.model->clusters; i++)
    check_no_put_arriving(&mppa.clusters[i], block);
  check_no_put_arriving(&mppa.io, block);
  for (Transfer *unseen; (unseen = find_writer(memory->unseen, block));)
    land_transfer(&memory->unseen, unseen);
}

static void start_transfer(Cluster *self, Segment *segment, Block local, Block remote, bool is_get,
                           mppa_async_event_t *event) {
  check_in_cluster(self, &local);
  check_in_segment(segment, &remote);
  check_buffers_are_free(self->unfinished, &local, is_get);
  if (is_get) {
    if (find_writer(self->unseen, &local))
      fault("missing invalidation: a get fills a buffer whose last data the cache still hides");
    prepare_source(segment->home, &remote);
    count_traffic(segment->home, self, block_bytes(&local));
  } else {
    require_written_back();
    prepare_source(self, &local);
    count_traffic(self, segment->home, block_bytes(&local));
    set_unfenced(segment, self, true);
  }
  Transfer *transfer =
      is_get ? issue_transfer(local, remote, true) : issue_transfer(remote, local, false);
  transfer->lane = segment->serial;
  transfer->event = event;
  DL_APPEND(self->unfinished, transfer);
  if (!event)
    finish_transfer(self, transfer);
}

int request_transfer(const Request *request) {
  Cluster *self = enter_async_call(request->call);
  Segment *segment = find_segment(request->segment);
  if (request->run < 0 || request->rows < 0 || request->planes < 0)
    fault("a transfer's size is negative");
  if (!request->run || !request->rows || !request->planes)
    return 0;
  const Side *near = &request->near, *far = &request->far;
  Block local = strided_block((const char *)request->local + near->offset, request->run,
                              request->rows, near->row_stride, request->planes, near->plane_stride);
  Block remote = strided_block(segment->start + request->offset + far->offset, request->run,
                               request->rows, far->row_stride, request->planes, far->plane_stride);
  start_transfer(self, segment, local, remote, request->is_get, request->event);
  return 0;
}

static void check_counter(const Cluster *memory, const long long *counter) {
  Block block = contiguous_block(counter, sizeof *counter);
  check_in_cluster(memory, &block);
  if ((uintptr_t)counter % sizeof *counter)
    fault("the counter is not aligned to 8 bytes");
}

static long long *remote_counter(const Segment *segment, off64_t offset) {
  Block block = contiguous_block(segment->start + offset, sizeof(long long));
  check_in_segment(segment, &block);
  check_counter(segment->home, (long long *)block.start);
  return (long long *)block.start;
}

static long long *signalled_counter(const char *call, const mppa_async_segment_t *handle,
                                    off64_t offset) {
  const Cluster *self = enter_async_call(call);
  const Segment *segment = find_segment(handle);
  check_fenced(self, segment->home);
  note_progress();
  return remote_counter(segment, offset);
}

int mppa_async_postadd(const mppa_async_segment_t *segment, off64_t offset, int addend) {
  *signalled_counter(__func__, segment, offset) += addend;
  return 0;
}

int mppa_async_poke(const mppa_async_segment_t *segment, off64_t offset, long long value) {
  *signalled_counter(__func__, segment, offset) = value;
  return 0;
}

static bool is_second_asking(const void *subject) {
  return (*(int *)subject)++;
}

/* Peeking is how a loop polls another memory, so the others have a turn first. */
int mppa_async_peek(const mppa_async_segment_t *segment, off64_t offset, long long *value,
                    mppa_async_event_t *event) {
  (void)event;
  enter_async_call(__func__);
  if (current_processor)
    give_way();
  else
    run_until(&mppa.chip, is_second_asking, &(int){0});
  *value = *remote_counter(find_segment(segment), offset);
  return 0;
}

int mppa_async_evalcond(long long *local, long long value, mppa_async_cond_t condition,
                        mppa_async_event_t *event) {
  Cluster *self = enter_async_call(__func__);
  check_counter(self, local);
  Promise promise = {.event = event, .counter = local, .value = value, .condition = condition};
  return make_promise(self, promise, __func__);
}

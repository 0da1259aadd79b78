/* A handle holds only a serial number, so that the use of a destroyed segment is caught. The first
   numbers belong to the clusters' default segments. */
#include "runtime/emulators/mppa/segment.h"

#include "runtime/core/services.h"

#include <stdlib.h>

static Segment default_segments[MAX_CLUSTERS];
static Segment *segments_by_serial, *segments_by_ident;

static Segment *default_segment(int cluster) {
  Segment *segment = &default_segments[cluster];
  segment->home = running_cluster(cluster);
  segment->serial = cluster + 1;
  segment->start = segment->home->image->start;
  segment->bytes = segment->home->image->end - segment->start;
  return segment;
}

const mppa_async_segment_t *mppa_async_default_segment(int cluster) {
  static mppa_async_segment_t handles[MAX_CLUSTERS];
  enter_async_call(__func__);
  running_cluster(cluster);
  handles[cluster].serial = cluster + 1;
  return &handles[cluster];
}

Segment *find_segment(const mppa_async_segment_t *handle) {
  if (handle->serial - 1 < MAX_CLUSTERS)
    return default_segment(handle->serial - 1);
  Segment *segment;
  HASH_FIND(by_serial, segments_by_serial, &handle->serial, sizeof handle->serial, segment);
  if (!segment)
    fault("the segment was never created or cloned, or has been destroyed");
  return segment;
}

static Segment *find_ident(const unsigned long long *ident) {
  Segment *segment;
  HASH_FIND(by_ident, segments_by_ident, ident, sizeof *ident, segment);
  return segment;
}

int mppa_async_segment_create(mppa_async_segment_t *segment, unsigned long long ident, void *local,
                              size_t size, unsigned flags, int multi, mppa_async_event_t *event) {
  (void)event;
  static unsigned long long last_serial = MAX_CLUSTERS;
  Cluster *self = enter_async_call(__func__);
  if (flags || multi)
    fault("queue and multicast segments are not emulated");
  if (find_ident(&ident))
    fault("there is already a segment %llu", ident);
  Block block = contiguous_block(local, size);
  check_in_cluster(self, &block);
  Segment *created = allocate(sizeof *created);
  *created = (Segment){
      .serial = ++last_serial, .ident = ident, .home = self, .start = local, .bytes = size};
  HASH_ADD(by_serial, segments_by_serial, serial, sizeof created->serial, created);
  HASH_ADD(by_ident, segments_by_ident, ident, sizeof ident, created);
  segment->serial = created->serial;
  note_progress();
  return 0;
}

static bool is_created(const void *ident) {
  return find_ident(ident);
}

int mppa_async_segment_clone(mppa_async_segment_t *segment, unsigned long long ident, void *global,
                             size_t size, mppa_async_event_t *event) {
  (void)global, (void)size, (void)event;
  enter_async_call(__func__);
  wait_for(is_created, &ident, __func__);
  segment->serial = find_ident(&ident)->serial;
  return 0;
}

static Cluster *cluster_at(int index) {
  return index == MAX_CLUSTERS ? &mppa.io : &mppa.clusters[index];
}

static void check_no_writer(const Segment *segment) {
  for (int i = 0; i <= MAX_CLUSTERS; i++)
    if (segment->is_unfenced[i])
      fault("missing fence: a segment is given up while a put to it is still on its way");
}

static void destroy_segment(Segment *segment) {
  check_no_writer(segment);
  HASH_DELETE(by_serial, segments_by_serial, segment);
  HASH_DELETE(by_ident, segments_by_ident, segment);
  free(segment);
}

int mppa_async_segment_destroy(mppa_async_segment_t *segment) {
  const Cluster *self = enter_async_call(__func__);
  Segment *found;
  HASH_FIND(by_serial, segments_by_serial, &segment->serial, sizeof segment->serial, found);
  if (found && found->home == self)
    destroy_segment(found);
  segment->serial = 0;
  return 0;
}

int mppa_async_offset(const mppa_async_segment_t *segment, void *address, off64_t *offset) {
  const Cluster *self = enter_async_call(__func__);
  const Segment *found = find_segment(segment);
  /* Every cluster has its variables at the same addresses on the chip, but not here. */
  bool is_own_variable = found->serial <= MAX_CLUSTERS && image_holds(self->image, address);
  *offset = (char *)address - (is_own_variable ? self->image->start : found->start);
  if ((size_t)*offset > found->bytes)
    fault("the address is not in the segment");
  return 0;
}

int mppa_async_address(const mppa_async_segment_t *segment, off64_t offset, void **address) {
  const Cluster *self = enter_async_call(__func__);
  const Segment *found = find_segment(segment);
  if ((size_t)offset > found->bytes)
    fault("the offset is not in the segment");
  if (found->home != self && (found->home != &mppa.io || mppa.model == &bostan))
    fault("loads and stores cannot reach that memory on %s", mppa.model->name);
  *address = found->start + offset;
  return 0;
}

void check_in_segment(const Segment *segment, const Block *block) {
  size_t first = block->first - segment->start, end = block->end - segment->start;
  if (first > end || end > segment->bytes)
    fault("overflow: a transfer covers bytes %zd to %zd of a segment that has %zu", first, end - 1,
          segment->bytes);
  check_in_cluster(segment->home, block);
}

static int index_of(const Cluster *cluster) {
  return cluster == &mppa.io ? MAX_CLUSTERS : cluster - mppa.clusters;
}

/* How many segments in each memory each writer has yet to fence. */
static int unfenced_counts[MAX_CLUSTERS + 1][MAX_CLUSTERS + 1];

void set_unfenced(Segment *segment, Cluster *writer, bool is_unfenced) {
  bool *state = &segment->is_unfenced[index_of(writer)];
  unfenced_counts[index_of(writer)][index_of(segment->home)] += is_unfenced - *state;
  *state = is_unfenced;
}

void check_fenced(const Cluster *writer, const Cluster *memory) {
  for (int i = 0; i <= MAX_CLUSTERS; i++)
    if (unfenced_counts[index_of(writer)][i] && (!memory || memory == cluster_at(i)))
      fault("missing fence: a put to %s may not have arrived; call mppa_async_fence first",
            i == MAX_CLUSTERS ? "DDR" : "a cluster");
}

void check_all_settled(const Cluster *cluster) {
  if (cluster->unfinished || cluster->promises)
    fault("missing wait: an event has not been waited for");
  check_fenced(cluster, NULL);
  for (const Transfer *transfer = cluster->unseen; transfer; transfer = transfer->next)
    if (transfer->is_inbound)
      fault("missing invalidation: the cache still hides the data of a get");
}

void forget_memory(Cluster *cluster) {
  Segment *segment, *next;
  HASH_ITER(by_serial, segments_by_serial, segment, next) {
    if (segment->home == cluster)
      destroy_segment(segment);
  }
  if (cluster != &mppa.io)
    check_no_writer(&default_segments[index_of(cluster)]);
  discard_transfers(&cluster->unseen);
}

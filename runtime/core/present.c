/* Mappings by address range, and the attached pointers within them. */
#include "runtime/core/present.h"

#include "runtime/check/hooks.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Interval holder;
  uintptr_t host_value, device_value;
  const Buffer *target;
  long count;
} Attachment;

static IntervalSet mappings, attachments;
static Mapping *mappings_by_base;

Mapping *add_mapping(const char *name, uintptr_t base, Interval host, Buffer *buffer,
                     char *address) {
  Mapping *mapping = allocate(sizeof *mapping);
  *mapping = (Mapping){.host = host,
                       .distance = (uintptr_t)address - host.first,
                       .buffer = buffer,
                       .name = name,
                       .base = base};
  add_buffer_user(buffer);
  add_interval(&mappings, &mapping->host);
  if (base < host.first || base >= host.end)
    HASH_ADD(hh, mappings_by_base, base, sizeof base, mapping);
  if (is_checking)
    check_new_mapping(mapping);
  return mapping;
}

static void forget_attachment(void *member, void *context) {
  (void)context;
  remove_interval(&attachments, member);
  free(member);
}

void remove_mapping(Mapping *mapping) {
  if (is_checking)
    check_end_of_mapping(mapping);
  visit_overlaps(&attachments, mapping->host, forget_attachment, NULL);
  remove_interval(&mappings, &mapping->host);
  if (mapping->hh.tbl)
    HASH_DEL(mappings_by_base, mapping);
  remove_buffer_user(mapping->buffer);
  free(mapping);
}

static void remove_if_dynamic(void *member, void *context) {
  (void)context;
  Mapping *mapping = member;
  if (mapping->structured_count == 0)
    remove_mapping(mapping);
}

void remove_dynamic_mappings(void) {
  visit_overlaps(&mappings, (Interval){0, UINTPTR_MAX}, remove_if_dynamic, NULL);
}

Mapping *find_mapping(Interval host) {
  return find_overlap(&mappings, host);
}

Mapping *mapping_of_pointer(uintptr_t pointer) {
  Mapping *mapping = find_mapping((Interval){pointer, pointer + 1});
  if (!mapping)
    HASH_FIND(hh, mappings_by_base, &pointer, sizeof pointer, mapping);
  return mapping;
}

typedef struct {
  uintptr_t address;
  Mapping *found;
} ReverseSearch;

static void match_device_address(void *member, void *context) {
  Mapping *mapping = member;
  ReverseSearch *search = context;
  uintptr_t host = search->address - mapping->distance;
  if (host >= mapping->host.first && host < mapping->host.end)
    search->found = mapping;
}

Mapping *mapping_of_device_address(const void *address) {
  ReverseSearch search = {(uintptr_t)address, NULL};
  visit_overlaps(&mappings, (Interval){0, UINTPTR_MAX}, match_device_address, &search);
  return search.found;
}

/* A section may start anywhere, and a footprint may overshoot into a neighbour. So the best match
   is one that the pointer was mapped from or points into, and then the largest overlap. */
typedef struct {
  uintptr_t pointer;
  Interval footprint;
  Translation best;
  bool is_tied_to_pointer;
  uintptr_t overlap;
} Match;

static void consider(Match *match, Interval addresses, uintptr_t base, Translation translation) {
  uintptr_t pointer = match->pointer;
  uintptr_t overlap = interval_bytes(common_part(addresses, match->footprint));
  bool is_tied = base == pointer || encloses(addresses, (Interval){pointer, pointer + 1});
  bool is_mere_overshoot = !is_tied && 2 * overlap < interval_bytes(match->footprint);
  if (is_mere_overshoot || is_tied < match->is_tied_to_pointer ||
      (is_tied == match->is_tied_to_pointer && overlap <= match->overlap))
    return;
  match->best = translation;
  match->is_tied_to_pointer = is_tied;
  match->overlap = overlap;
}

static void consider_mapping(void *member, void *context) {
  const Mapping *mapping = member;
  consider(context, mapping->host, mapping->base,
           (Translation){mapping->buffer, mapping->distance});
}

static void consider_buffer(Buffer *buffer, void *context) {
  consider(context, bytes_at(buffer->start, buffer->bytes), (uintptr_t)buffer->start,
           (Translation){buffer, 0});
}

Translation translate_pointer(uintptr_t pointer, Interval footprint) {
  Match match = {.pointer = pointer, .footprint = footprint};
  visit_overlaps(&mappings, footprint, consider_mapping, &match);
  if (!match.is_tied_to_pointer)
    visit_buffers(footprint, consider_buffer, &match);
  if (!is_empty_interval(footprint))
    return match.best;
  const Mapping *mapping = mapping_of_pointer(pointer);
  if (mapping)
    return (Translation){mapping->buffer, mapping->distance};
  return (Translation){find_buffer((Interval){pointer, pointer + 1}), 0};
}

static void store_pointer(const Mapping *mapping, uintptr_t holder, uintptr_t value) {
  write_device(mapping->buffer, device_address(mapping, holder), &value, sizeof value);
}

static void restore_device_value(void *member, void *context) {
  const Attachment *attachment = member;
  store_pointer(context, attachment->holder.first, attachment->device_value);
}

void copy_to_device(const Mapping *mapping, Interval host) {
  write_device(mapping->buffer, device_address(mapping, host.first), (void *)host.first,
               interval_bytes(host));
  visit_overlaps(&attachments, host, restore_device_value, (void *)mapping);
  if (is_checking)
    check_copy(mapping, host, false);
}

static void save_host_value(void *member, void *context) {
  (void)context;
  Attachment *attachment = member;
  memcpy(&attachment->host_value, (void *)attachment->holder.first, sizeof(void *));
}

static void restore_host_value(void *member, void *context) {
  (void)context;
  const Attachment *attachment = member;
  memcpy((void *)attachment->holder.first, &attachment->host_value, sizeof(void *));
}

void copy_to_host(const Mapping *mapping, Interval host) {
  visit_overlaps(&attachments, host, save_host_value, NULL);
  read_device(mapping->buffer, device_address(mapping, host.first), (void *)host.first,
              interval_bytes(host));
  visit_overlaps(&attachments, host, restore_host_value, NULL);
  if (is_checking)
    check_copy(mapping, host, true);
}

static Interval pointer_at(uintptr_t holder) {
  return (Interval){holder, holder + sizeof(void *)};
}

void attach_pointer(uintptr_t holder, const Mapping *target) {
  const Mapping *mapping = find_mapping(pointer_at(holder));
  if (!mapping || !encloses(mapping->host, pointer_at(holder)))
    return;
  Attachment *attachment = find_overlap(&attachments, pointer_at(holder));
  if (!attachment) {
    attachment = allocate(sizeof *attachment);
    attachment->holder = pointer_at(holder);
    add_interval(&attachments, &attachment->holder);
  }
  save_host_value(attachment, NULL);
  attachment->target = target->buffer;
  uintptr_t value = (uintptr_t)device_address(target, attachment->host_value);
  if (attachment->device_value == value) {
    attachment->count++;
    return;
  }
  attachment->device_value = value;
  attachment->count = 1;
  store_pointer(mapping, holder, value);
}

void detach_pointer(uintptr_t holder, bool finalize) {
  Attachment *attachment = find_overlap(&attachments, pointer_at(holder));
  if (!attachment || (--attachment->count > 0 && !finalize))
    return;
  save_host_value(attachment, NULL);
  store_pointer(find_mapping(attachment->holder), holder, attachment->host_value);
  forget_attachment(attachment, NULL);
}

const Buffer *attached_buffer(uintptr_t holder) {
  const Attachment *attachment = find_overlap(&attachments, pointer_at(holder));
  return attachment ? attachment->target : NULL;
}

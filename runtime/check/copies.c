/* The host's stores cannot be seen, so they are told from a snapshot of its copy. */
#include "runtime/check/copies.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The present table the other way round. */
typedef struct {
  Interval addresses;
  const Mapping *mapping;
} Link;

bool is_in_launch;
Interval stored_hull;
static IntervalSet links;

static Interval on_device(const Mapping *mapping, Interval host) {
  return bytes_at(device_address(mapping, host.first), interval_bytes(host));
}

/* Kernels go back and forth among a few arrays, so the latest links are kept at hand. */
static const Link *recent_links[8];

static const char *host_copy_of(const char *address, size_t bytes) {
  enum { RECENT = sizeof recent_links / sizeof *recent_links };
  static unsigned next;
  Interval wanted = bytes_at(address, bytes);
  for (int i = 0; i < RECENT; i++)
    if (recent_links[i] && encloses(recent_links[i]->addresses, wanted))
      return address - recent_links[i]->mapping->distance;
  const Link *link = find_overlap(&links, wanted);
  if (!link || !encloses(link->addresses, wanted))
    return NULL;
  recent_links[next++ % RECENT] = link;
  return address - link->mapping->distance;
}

static void remember_host_copy(Shadow *shadow, const char *address, const char *host,
                               size_t bytes) {
  memcpy(shadow->host_bytes + offset_in(shadow, address), host, bytes);
}

void note_device_store(Shadow *shadow, const char *address, size_t bytes, unsigned states) {
  change_states(shadow, address, bytes, BYTE_DEFINED | BYTE_NEWER | states, BYTE_UNUSED);
  const char *host = host_copy_of(address, bytes);
  if (host) {
    remember_host_copy(shadow, address, host, bytes);
    stored_hull = interval_around(stored_hull, bytes_at(host, bytes));
  }
}

static bool differs_from_snapshot(const Shadow *shadow, const char *address, const char *host,
                                  size_t bytes) {
  return memcmp(host, shadow->host_bytes + offset_in(shadow, address), bytes) != 0;
}

bool has_host_changed(const Shadow *shadow, const char *address, size_t bytes) {
  const char *host = host_copy_of(address, bytes);
  return host && differs_from_snapshot(shadow, address, host, bytes) &&
         memcmp(host, address, bytes) != 0;
}

const char *find_newer_on_device(const char *host, size_t bytes, const Mapping **mapping) {
  *mapping = find_mapping(bytes_at(host, bytes));
  if (!*mapping)
    return NULL;
  Interval part = common_part((*mapping)->host, bytes_at(host, bytes));
  const Shadow *shadow = shadow_of((*mapping)->buffer);
  if (differs_from_snapshot(shadow, device_address(*mapping, part.first), (char *)part.first,
                            interval_bytes(part)))
    return NULL;
  for (uintptr_t byte = part.first; byte < part.end; byte++) {
    const char *address = device_address(*mapping, byte);
    if (shadow->states[offset_in(shadow, address)] & BYTE_NEWER && *address != *(char *)byte &&
        !attached_buffer(byte))
      return address;
  }
  return NULL;
}

void check_new_mapping(const Mapping *mapping) {
  Interval addresses = on_device(mapping, mapping->host);
  remember_host_copy(shadow_of(mapping->buffer), (char *)addresses.first,
                     (char *)mapping->host.first, interval_bytes(addresses));
  if (find_overlap(&links, addresses))
    return;
  Link *link = allocate(sizeof *link);
  *link = (Link){addresses, mapping};
  add_interval(&links, &link->addresses);
}

static int compare_addresses(const void *a, const void *b) {
  return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static bool is_first_warning(const void *subject) {
  static void *warned;
  return !tfind(subject, &warned, compare_addresses) &&
         tsearch(subject, &warned, compare_addresses);
}

/* Scratch arrays end with unread values as a matter of course. Results are missed only if none was
   ever used, or if they replace the host's own data and none of them ever went back. */
static void check_results_kept(const Mapping *mapping, Interval addresses) {
  const Shadow *shadow = shadow_of(mapping->buffer);
  if (shadow->has_returned_results || (shadow->has_used_results && !shadow->has_host_data))
    return;
  const char *lost = find_state(shadow, (char *)addresses.first, interval_bytes(addresses),
                                BYTE_UNUSED, BYTE_UNUSED);
  const acc2mncl_site *store = lost ? last_store(shadow, lost) : NULL;
  if (store && is_first_warning(store))
    warn_at(store->file, store->line,
            "the result in %s is thrown away: '%s' leaves the device with no 'copyout' or "
            "'update self'",
            neighbour_text(&shadow->sample, lost).text, mapping->name);
}

void check_end_of_mapping(const Mapping *mapping) {
  Interval addresses = on_device(mapping, mapping->host);
  if (!mapping->is_permanent)
    check_results_kept(mapping, addresses);
  Link *link = find_overlap(&links, addresses);
  if (!link || link->mapping != mapping)
    return;
  memset(recent_links, 0, sizeof recent_links);
  remove_interval(&links, &link->addresses);
  free(link);
}

/* The host's own value there, if it had one, is now lost. */
static void check_all_defined(const Shadow *shadow, const Mapping *mapping, Interval addresses) {
  const acc2mncl_site *store = shadow->sample.site;
  for (const char *at = (char *)addresses.first; store && at < (char *)addresses.end; at++) {
    size_t offset = offset_in(shadow, at);
    if (shadow->states[offset] & BYTE_DEFINED || shadow->host_bytes[offset] == *at)
      continue;
    if (is_first_warning(store))
      warn_at(store->file, store->line,
              "%s is copied over the host's value, but was never written on the device; '%s' may "
              "need 'copy'",
              neighbour_text(&shadow->sample, at).text, mapping->name);
    return;
  }
}

void check_copy(const Mapping *mapping, Interval host, bool is_to_host) {
  Shadow *shadow = shadow_of(mapping->buffer);
  const char *first = device_address(mapping, host.first);
  if (is_to_host)
    check_all_defined(shadow, mapping, on_device(mapping, host));
  *(is_to_host ? &shadow->has_returned_results : &shadow->has_host_data) = true;
  change_states(shadow, first, interval_bytes(host), 0, BYTE_NEWER);
  remember_host_copy(shadow, first, (char *)host.first, interval_bytes(host));
}

void check_claim(Buffer *buffer, const char *first, size_t bytes, Intent intent) {
  if (is_in_launch)
    return;
  Shadow *shadow = shadow_of(buffer);
  if (intent == INTENT_OVERWRITE) {
    note_device_store(shadow, first, bytes, 0);
    return;
  }
  note_use(shadow, first, bytes);
  if (intent == INTENT_UPDATE)
    change_states(shadow, first, bytes, BYTE_DEFINED, 0);
}

/* Only a warning, because values are fetched ahead of loops that may never use them. */
void check_fetch(Site site, Buffer *buffer, const char *first, size_t bytes) {
  if (has_host_changed(shadow_of(buffer), first, bytes) && is_first_warning(buffer->start))
    warn_at(site.file, site.line,
            "the region reads an old value of '%s': the host has changed its copy, and no 'update "
            "device' followed",
            buffer->name);
}

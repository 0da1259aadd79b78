/* Finds a missing `update self`, and the line of host code that needed it. */
#include "runtime/check/host_loads.h"

#include "runtime/check/copies.h"

#include <dlfcn.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static Text first_line_printed_by(char *const *command) {
  Text line = {""};
  int ends[2];
  if (pipe(ends))
    return line;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child;
  bool has_started = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (has_started && waitpid(child, NULL, 0) == child &&
      read(ends[0], line.text, sizeof line.text - 1) > 0)
    line.text[strcspn(line.text, "\n")] = '\0';
  close(ends[0]);
  return line;
}

/* Leaves the file's name in `place`. Returns 0 if the code has no debugging information. */
static int source_line_of(const char *code, Text *place) {
  Dl_info unused;
  struct link_map *object;
  if (!dladdr1(code, &unused, (void **)&object, RTLD_DL_LINKMAP))
    return 0;
  char program[32], address[32];
  snprintf(program, sizeof program, "/proc/%d/exe", getpid());
  snprintf(address, sizeof address, "%#lx", (uintptr_t)code - object->l_addr);
  *place = first_line_printed_by(
      (char *[]){"addr2line", "-e", *object->l_name ? object->l_name : program, address, NULL});
  char *colon = strrchr(place->text, ':');
  if (!colon)
    return 0;
  *colon = '\0';
  return (int)strtol(colon + 1, NULL, 10);
}

static _Noreturn void report_stale_load(const Mapping *mapping, const char *newer,
                                        const char *return_address) {
  const Shadow *shadow = shadow_of(mapping->buffer);
  const acc2mncl_site *store = last_store(shadow, newer);
  Text place, element = {""}, origin = {""};
  int line = source_line_of(return_address - 1, &place);
  if (store) {
    element = neighbour_text(&shadow->sample, newer);
    append_text(&origin, ", at %s:%d,", store->file, store->line);
  } else {
    append_text(&element, "'%s'", mapping->name);
  }
  fail_at(line ? place.text : NULL, line,
          "the host reads an old value of %s: the device stored it%s and no 'update self' followed",
          element.text, origin.text);
}

void check_host_load(const char *address, size_t bytes, const char *return_address) {
  /* The lock is refused to a kernel that calls the host's code, whose loads are the device's. */
  if (!intervals_overlap(stored_hull, bytes_at(address, bytes)) || !try_lock_runtime())
    return;
  const Mapping *mapping;
  const char *newer = find_newer_on_device(address, bytes, &mapping);
  if (newer)
    report_stale_load(mapping, newer, return_address);
  unlock_runtime();
}

/* Storing the value that is already there would not show in the snapshot. */
void note_host_store(const char *address, size_t bytes) {
  Interval stored = bytes_at(address, bytes);
  if (!intervals_overlap(stored_hull, stored) || !try_lock_runtime())
    return;
  const Mapping *mapping = find_mapping(stored);
  if (mapping && encloses(mapping->host, stored))
    change_states(shadow_of(mapping->buffer), device_address(mapping, stored.first), bytes, 0,
                  BYTE_NEWER);
  unlock_runtime();
}

/* The file is one list of entries, each a list of words: (:slot 8 :place :pdm0 :addr 0). */
#include "tools/mncl2-check/placement.h"

#include "ir/process.h"
#include "runtime/layout/mncore2.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *next;
  Position at;
  Placement placement;
  unsigned long reserved_tags;
} Reader;

static const char *const keywords[] = {":slot", ":identify", ":boundary_flags", ":buffer"};

const char *entry_keyword(EntryKind kind) {
  return keywords[kind];
}

const Entry *find_entry(Placement placement, EntryKind kind, long number) {
  EACH (entry, placement)
    if (entry->kind == kind && entry->number == number)
      return entry;
  return NULL;
}

static void skip_space(Reader *reader) {
  while (isspace((unsigned char)*reader->next) || *reader->next == ';') {
    reader->at.line += *reader->next == '\n';
    reader->next += *reader->next == ';' ? strcspn(reader->next, "\n") : 1;
  }
}

static bool take(Reader *reader, char bracket) {
  skip_space(reader);
  bool is_next = *reader->next == bracket;
  reader->next += is_next;
  return is_next;
}

static Strings take_words(Reader *reader) {
  Strings words = {0};
  for (size_t length; skip_space(reader), (length = strcspn(reader->next, "(); \t\r\n\v\f"));
       reader->next += length)
    APPEND(reader->arena, words, arena_string(reader->arena, reader->next, length));
  return words;
}

static long number_of(const Reader *reader, const char *word, long least, long greatest) {
  bool is_hexadecimal = !strncasecmp(word, "#x", 2);
  char *end;
  long value = strtol(is_hexadecimal ? word + 2 : word, &end, is_hexadecimal ? 16 : 10);
  if (!*end && value >= least && value <= greatest)
    return value;
  report_error(reader->diagnostics, reader->at, "'%s' is not a number from %ld to %ld", word, least,
               greatest);
  return least;
}

static void read_field(const Reader *reader, Entry *entry, const char *key, const char *value) {
  if (!strcmp(key, ":addr") || !strcmp(key, ":addr-offset")) {
    entry->address += number_of(reader, value, 0, MNCORE2_PDM_WORDS - 1);
  } else if (!strcmp(key, ":src-slot")) {
    const Entry *source =
        find_entry(reader->placement, ENTRY_SLOT, number_of(reader, value, 0, MNCORE2_SLOT_LIMIT));
    if (source)
      entry->address += source->address;
    else
      report_error(reader->diagnostics, reader->at, "slot %s must come before this one", value);
  } else if (!strcmp(key, ":buf_size")) {
    entry->size = number_of(reader, value, 1, MNCORE2_PDM_WORDS);
  } else if (!strcmp(key, ":send_wait_tag")) {
    entry->send_tag = number_of(reader, value, 1, MNCORE2_GREATEST_TAG);
  } else if (!strcmp(key, ":recv_wait_tag")) {
    entry->receive_tag = number_of(reader, value, 1, MNCORE2_GREATEST_TAG);
  } else if (strcmp(key, ":place") != 0 || strcmp(value, ":pdm0") != 0) {
    report_error(reader->diagnostics, reader->at, "'%s %s' is not understood", key, value);
  }
}

static void read_place(Reader *reader, EntryKind kind, Strings words) {
  Entry entry = {.kind = kind, reader->at};
  bool has_address = false;
  if (kind == ENTRY_SLOT || kind == ENTRY_IDENTIFY)
    entry.number = number_of(reader, words.items[1], 0, MNCORE2_SLOT_LIMIT - 1);
  for (int index = 2; index < words.count; index += 2) {
    read_field(reader, &entry, words.items[index], words.items[index + 1]);
    has_address |= !strncmp(words.items[index], ":addr", strlen(":addr"));
  }
  if (!has_address)
    report_error(reader->diagnostics, reader->at, "this entry has no :addr");
  if (find_entry(reader->placement, kind, entry.number))
    report_error(reader->diagnostics, reader->at, "'%s %s' is given twice", words.items[0],
                 words.items[1]);
  APPEND(reader->arena, reader->placement, entry);
}

static void read_entry(Reader *reader, Strings words) {
  const char *head = words.count ? words.items[0] : "";
  if (!strcmp(head, ":reserved_wait_tag") || !strcmp(head, ":reserved_wait_tags")) {
    for (int index = 1; index < words.count; index++)
      reader->reserved_tags |= 1UL
                               << number_of(reader, words.items[index], 1, MNCORE2_GREATEST_TAG);
    return;
  }
  for (int kind = 0; kind < COUNT_OF(keywords); kind++) {
    if (words.count && words.count % 2 == 0 && !strcmp(head, keywords[kind])) {
      read_place(reader, kind, words);
      return;
    }
  }
  report_error(reader->diagnostics, reader->at, "this entry is not understood");
}

static void check_tags(const Reader *reader, const char *path) {
  if (!reader->reserved_tags)
    report_error(reader->diagnostics, (Position){path, 1, 0}, "there is no :reserved_wait_tag");
  EACH (entry, reader->placement)
    if (reader->reserved_tags & (1UL << entry->send_tag | 1UL << entry->receive_tag))
      report_error(reader->diagnostics, entry->at, "this entry uses a reserved tag");
}

Placement read_placement(Arena *arena, Diagnostics *diagnostics, const char *path) {
  Reader reader = {.arena = arena, diagnostics, read_file(arena, path, NULL), {path, 1, 0}};
  if (!reader.next) {
    report_error(diagnostics, (Position){0}, "cannot read '%s': %s", path, strerror(errno));
    return reader.placement;
  }
  if (!strncmp(reader.next, "\xef\xbb\xbf", 3))
    reader.next += 3;
  bool is_open = take(&reader, '(');
  if (!is_open || !take(&reader, '(') ||
      strcmp(join(arena, take_words(&reader), " "), ":version :0.1") != 0) {
    report_error(diagnostics, reader.at, "the file must start with ((:version :0.1)");
    return reader.placement;
  }
  bool is_closed;
  while ((is_closed = take(&reader, ')')) && take(&reader, '('))
    read_entry(&reader, take_words(&reader));
  if (!is_closed || !take(&reader, ')') || (skip_space(&reader), *reader.next))
    report_error(diagnostics, reader.at, "the brackets do not make one list of entries");
  check_tags(&reader, path);
  return reader.placement;
}

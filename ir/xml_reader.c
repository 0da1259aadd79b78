/* Reads XML as a stream, guided by the shapes, and stops at the first thing that does not fit them.
   A shared node is allocated when its id is first mentioned, and filled in when its table comes. */
#include "ir/shape.h"
#include "ir/type.h"
#include "ir/verify.h"

#include <ctype.h>
#include <errno.h>
#include <libxml/xmlreader.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEFINED = -1 }; /* a shared node's mark; until then it is the line of the first mention */

typedef struct {
  Arena *arena;
  Document *document;
  FindMachine find_machine;
  xmlTextReader *stream;
  Position at;
  bool failed;
  int attributes_read; /* of the current element */
  bool owes_end;       /* the stream gives no end for <empty/> */
  const char *element; /* the one that starts here, or NULL at an end */
  const char *text;    /* what stood before this start or end */
  SharedNode *shared;
} Reader;

PRINTF_LIKE(2) static bool refuse(Reader *reader, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  if (!reader->failed)
    report_error(reader->document->unit.diagnostics, reader->at, "%s",
                 format_list(reader->arena, pattern, arguments));
  va_end(arguments);
  reader->failed = true;
  return false;
}

static void on_parser_error(void *context, xmlError *error) {
  Reader *reader = context;
  if (error->level < XML_ERR_ERROR || !error->message)
    return;
  reader->at.line = error->line;
  refuse(reader, "%.*s", (int)strcspn(error->message, "\n"), error->message);
}

static const char *unescaped(Reader *reader, const char *text) {
  char *result = arena_allocate(reader->arena, strlen(text) + 1), *end = result;
  for (const char *sign; (sign = strstr(text, XML_ESCAPE)); text += 2) {
    end = mempcpy(end, text, sign - text);
    text = sign + strlen(XML_ESCAPE);
    if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]) ||
        !(*end++ = (char)strtol((char[]){text[0], text[1], 0}, NULL, 16))) {
      refuse(reader, "'" XML_ESCAPE "' needs two hexadecimal digits, other than 00");
      return "";
    }
  }
  memcpy(end, text, strlen(text) + 1);
  return result;
}

static bool arrive(Reader *reader, bool is_start, bool allows_text, Strings texts) {
  reader->text = texts.count > 0 ? join(reader->arena, texts, "") : "";
  reader->element = is_start ? (const char *)xmlTextReaderConstName(reader->stream) : NULL;
  if (is_start) {
    reader->at.line = (int)xmlGetLineNo(xmlTextReaderCurrentNode(reader->stream));
    reader->owes_end = xmlTextReaderIsEmptyElement(reader->stream);
    reader->attributes_read = 0;
  }
  if (!allows_text && texts.count > 0)
    return refuse(reader, "text cannot stand here");
  return xmlTextReaderDepth(reader->stream) < MAX_IR_DEPTH ||
         refuse(reader, "elements are nested past the limit of %d", MAX_IR_DEPTH);
}

/* Moves to the next start or end of an element. */
static bool advance(Reader *reader, bool allows_text) {
  Strings texts = {0};
  if (reader->owes_end) {
    reader->owes_end = false;
    return arrive(reader, false, allows_text, texts);
  }
  while (!reader->failed && xmlTextReaderRead(reader->stream) == 1) {
    int type = xmlTextReaderNodeType(reader->stream);
    if (type == XML_READER_TYPE_ELEMENT || type == XML_READER_TYPE_END_ELEMENT)
      return arrive(reader, type == XML_READER_TYPE_ELEMENT, allows_text, texts) && !reader->failed;
    const char *value = (const char *)xmlTextReaderConstValue(reader->stream);
    bool is_text =
        type != XML_READER_TYPE_COMMENT && type != XML_READER_TYPE_PROCESSING_INSTRUCTION;
    if (is_text && value && (allows_text || value[strspn(value, " \t\r\n")]))
      APPEND(reader->arena, texts, format(reader->arena, "%s", value));
  }
  return refuse(reader, "the document ends too early");
}

static bool is_at(const Reader *reader, const char *element) {
  return reader->element && strcmp(reader->element, element) == 0;
}

static bool expected(Reader *reader, const char *what) {
  return reader->element ? refuse(reader, "expected %s, but found <%s>", what, reader->element)
                         : refuse(reader, "expected %s before the closing tag", what);
}

static const char *attribute(Reader *reader, const char *name) {
  xmlChar *value = xmlTextReaderGetAttribute(reader->stream, (const xmlChar *)name);
  const char *text = value ? unescaped(reader, (const char *)value) : NULL;
  reader->attributes_read += value != NULL;
  xmlFree(value);
  return text;
}

/* Moves from a start tag, all of whose attributes must have been read, to its contents. */
static bool enter(Reader *reader, bool allows_text) {
  if (xmlTextReaderAttributeCount(reader->stream) != reader->attributes_read)
    return refuse(reader, "<%s> has an unknown attribute", reader->element);
  return advance(reader, allows_text);
}

static bool leave(Reader *reader) {
  return reader->element ? expected(reader, "a closing tag") : advance(reader, false);
}

static SharedNode *entry_for(Reader *reader, const Shape *shape, const char *id) {
  SharedNode *entry = NULL;
  HASH_FIND_STR(reader->shared, id, entry);
  if (!entry) {
    entry = NEW(reader->arena, SharedNode, .shape = shape, .id = id, .mark = reader->at.line,
                .node = arena_allocate(reader->arena, shape->size));
    HASH_ADD_KEYPTR(hh, reader->shared, id, strlen(id), entry);
  }
  return entry->shape == shape ? entry : NULL;
}

static const void *referred_node(Reader *reader, const Shape *shape, const char *id) {
  int basic = shape == &type_shape ? word_index(basic_type_ids, id) : -1;
  if (basic >= 0)
    return basic_type(basic);
  SharedNode *entry = entry_for(reader, shape, id);
  return entry ? entry->node : NULL;
}

static bool parse_number(const char *text, const Slot *slot, void *node) {
  char *end = NULL;
  errno = 0;
  long value = strtol(text, &end, 10);
  if (slot->kind == SLOT_LONG)
    MEMBER(long, node, slot) = value;
  else
    MEMBER(int, node, slot) = (int)value;
  return *text && !*end && !errno && (slot->kind == SLOT_LONG || value == (int)value);
}

static bool parse_flags(Arena *arena, const char *text, const Slot *slot, void *node) {
  char *rest = format(arena, "%s", text);
  for (const char *word; (word = strtok_r(rest, " ", &rest));) {
    int bit = word_index(slot->words, word);
    if (bit < 0)
      return false;
    MEMBER(unsigned, node, slot) |= 1U << bit;
  }
  return true;
}

static bool parse_value(Reader *reader, const char *text, const Slot *slot, void *node) {
  static const char *const booleans[] = {"false", "true", "0", "1", NULL};
  switch (slot->kind) {
  case SLOT_INT:
  case SLOT_LONG:
    return parse_number(text, slot, node);
  case SLOT_BOOL:
    MEMBER(bool, node, slot) = word_index(booleans, text) % 2;
    return word_index(booleans, text) >= 0;
  case SLOT_ENUM:
    return (MEMBER(int, node, slot) = word_index(slot->words, text)) >= 0;
  case SLOT_FLAGS:
    return parse_flags(reader->arena, text, slot, node);
  case SLOT_MACHINE:
    return (MEMBER(const Machine *, node, slot) = reader->find_machine(text));
  case SLOT_REFERENCE:
    return (MEMBER(const void *, node, slot) = referred_node(reader, slot->shape, text));
  default:
    return (MEMBER(const char *, node, slot) = text);
  }
}

static bool read_attributes(Reader *reader, const Slot *slots, void *node) {
  EACH_SLOT(slot, slots) {
    if (slot->kind == SLOT_POSITION) {
      Position *at = &MEMBER(Position, node, slot);
      if (read_attributes(reader, position_shape.slots, at) && at->line && !at->file)
        at->file = reader->document->unit.source;
    } else if (is_attribute(slot)) {
      const char *text = attribute(reader, slot->name);
      if (!text && is_required(slot))
        refuse(reader, "<%s> needs the attribute '%s'", reader->element, slot->name);
      if (text && !parse_value(reader, text, slot, node))
        refuse(reader, "'%s' of <%s> cannot be '%s'", slot->name, reader->element, text);
    }
  }
  return !reader->failed;
}

static bool read_node(Reader *reader, const Shape *shape, void *node);
static bool read_fields(Reader *reader, const Shape *shape, const Slot *slots, void *node);

/* Makes room for one more node in a child or embedded slot. */
static void *new_child(Arena *arena, const Slot *slot, void *node) {
  char *place = &MEMBER(char, node, slot);
  if (slot->is_list) {
    AnyList *list = (AnyList *)place;
    size_t bytes = slot->kind == SLOT_CHILD ? sizeof(void *) : slot->shape->size;
    list->items = list_reserve(arena, list->items, list->count, bytes);
    place = memset((char *)list->items + list->count++ * bytes, 0, bytes);
  }
  return slot->kind == SLOT_CHILD ? *(void **)place = arena_allocate(arena, slot->shape->size)
                                  : place;
}

static bool read_children(Reader *reader, const Slot *slot, void *node) {
  if (slot->name && !is_at(reader, slot->name))
    return !is_required(slot) || expected(reader, format(reader->arena, "<%s>", slot->name));
  if (names_its_struct(slot))
    return read_fields(reader, slot->shape, slot->shape->slots, &MEMBER(char, node, slot)) &&
           leave(reader);
  if (slot->name && !enter(reader, false))
    return false;
  bool needs_one = !slot->is_list && (slot->name || !slot->is_optional);
  for (bool first = true; first ? needs_one || reader->element : slot->is_list && reader->element;
       first = false)
    if (!read_node(reader, slot->shape, new_child(reader->arena, slot, node)))
      return false;
  return !slot->name || leave(reader);
}

/* From a start tag to what follows the contents that `slots` describes. */
static bool read_fields(Reader *reader, const Shape *shape, const Slot *slots, void *node) {
  const Slot *text = NULL;
  EACH_SLOT(slot, slots) {
    if (slot->kind == SLOT_TEXT)
      text = slot;
  }
  if (!read_attributes(reader, slots, node) ||
      (shape->variants && !read_attributes(reader, shape->slots, node)) || !enter(reader, text))
    return false;
  if (text)
    MEMBER(const char *, node, text) = unescaped(reader, reader->text);
  EACH_SLOT(slot, slots) {
    if (slot->shape && !is_attribute(slot) && !read_children(reader, slot, node))
      return false;
  }
  return !reader->failed;
}

static bool read_node(Reader *reader, const Shape *shape, void *node) {
  for (const Variant *variant = shape->variants; variant && variant->element; variant++)
    if (is_at(reader, variant->element)) {
      set_variant(shape, variant, node);
      return read_fields(reader, shape, variant->slots, node) && leave(reader);
    }
  if (shape->variants || !is_at(reader, shape->name))
    return expected(reader,
                    format(reader->arena, shape->variants ? "some %s" : "<%s>", shape->name));
  return read_fields(reader, shape, shape->slots, node) && leave(reader);
}

static bool read_table(Reader *reader, const Shape *shape) {
  if (!is_at(reader, shape->table))
    return true;
  if (!enter(reader, false))
    return false;
  while (reader->element) {
    const char *id = attribute(reader, "id");
    SharedNode *entry = id ? entry_for(reader, shape, id) : NULL;
    if (!entry || entry->mark == DEFINED)
      return refuse(reader, "<%s> needs an id of its own", reader->element);
    entry->mark = DEFINED;
    if (!read_node(reader, shape, (void *)entry->node))
      return false;
  }
  return leave(reader);
}

static bool read_root(Reader *reader) {
  if (!advance(reader, false))
    return false;
  if (!is_at(reader, document_shape.name))
    return expected(reader, format(reader->arena, "<%s>", document_shape.name));
  const char *version = attribute(reader, "version");
  if (!version || strcmp(version, format(reader->arena, "%d", XML_VERSION)) != 0)
    return refuse(reader, "this is not version %d of the XML form; write it anew", XML_VERSION);
  reader->attributes_read = 0;
  if (!read_fields(reader, &document_shape, document_shape.slots, reader->document))
    return false;
  for (const Shape *const *shape = shared_shapes; *shape; shape++)
    if (!read_table(reader, *shape))
      return false;
  if (reader->element)
    return expected(reader, "a closing tag");
  while (xmlTextReaderRead(reader->stream) == 1) /* so that the parser sees what trails the root */
    ;
  for (SharedNode *entry = reader->shared; entry; entry = entry->hh.next)
    if (entry->mark != DEFINED) {
      reader->at.line = entry->mark;
      return refuse(reader, "'%s' is not in <%s>", entry->id, entry->shape->table);
    }
  return !reader->failed;
}

/* With no document type there are no entities, internal or external. The other tests keep one from
   hiding in another encoding. */
static bool is_plain_utf8(Reader *reader, const char *text, size_t bytes) {
  if (bytes > INT_MAX || strlen(text) != bytes || !xmlCheckUTF8((const xmlChar *)text))
    return refuse(reader, "the file is not UTF-8 text");
  return !strstr(text, "<!DOCTYPE") || refuse(reader, "a document type declaration is not allowed");
}

bool read_xml(Document *document, const char *path, const char *text, size_t bytes,
              FindMachine find_machine) {
  Reader reader = {.arena = document->unit.arena,
                   .document = document,
                   .find_machine = find_machine,
                   .at = {.file = path, .line = 1}};
  if (!is_plain_utf8(&reader, text, bytes))
    return false;
  reader.stream = xmlReaderForMemory(text, (int)bytes, NULL, "UTF-8",
                                     XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC |
                                         XML_PARSE_BIG_LINES);
  if (!reader.stream)
    return refuse(&reader, "the file is not XML");
  xmlTextReaderSetStructuredErrorHandler(reader.stream, on_parser_error, &reader);
  const char *fault = read_root(&reader) ? verify_unit(&document->unit) : NULL;
  reader.at.line = 1;
  if (fault)
    refuse(&reader, "the IR is malformed: %s", fault);
  xmlFreeTextReader(reader.stream);
  HASH_CLEAR(hh, reader.shared);
  return !reader.failed;
}

/* Writes the pieces, giving each shared node an id at its first mention, and then those nodes. */
#include "ir/shape.h"

#include <libxml/chvalid.h>
#include <libxml/tree.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const Unit *unit;
  SharedNode *shared;
} Writer;

/* How many bytes the first character has, or 0 if XML cannot hold it. */
static int character_bytes(const char *text) {
  enum { LONGEST = 4 };
  int bytes = (int)strnlen(text, LONGEST);
  int code = xmlGetUTF8Char((const xmlChar *)text, &bytes);
  int shortest = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : LONGEST;
  bool starts_well = (*text & 0xC0) != 0x80;
  bool is_escape = strncmp(text, XML_ESCAPE, strlen(XML_ESCAPE)) == 0;
  return starts_well && xmlIsCharQ(code) && bytes == shortest && !is_escape ? bytes : 0;
}

static const xmlChar *escaped(Arena *arena, const char *text) {
  char *result = arena_allocate(arena, strlen(text) * (strlen(XML_ESCAPE) + 2) + 1), *end = result;
  while (*text) {
    int bytes = character_bytes(text);
    if (bytes == 0) {
      end += sprintf(end, XML_ESCAPE "%02X", (unsigned char)*text++);
    } else {
      end = mempcpy(end, text, bytes);
      text += bytes;
    }
  }
  return (const xmlChar *)result;
}

static void set_attribute(Writer *writer, xmlNode *element, const char *name, const char *value) {
  if (value)
    xmlNewProp(element, (const xmlChar *)name, escaped(writer->arena, value));
}

static xmlNode *add_element(xmlNode *parent, const char *name) {
  return xmlNewChild(parent, NULL, (const xmlChar *)name, NULL);
}

static const char *number_text(Arena *arena, long number) {
  return number ? format(arena, "%ld", number) : NULL;
}

static const char *id_of(Writer *writer, const Shape *shape, const void *node) {
  if (!node)
    return NULL;
  if (shape == &type_shape && ((const Type *)node)->kind < TYPE_POINTER)
    return basic_type_ids[((const Type *)node)->kind];
  SharedNode *entry = shared_entry(writer->arena, &writer->shared, shape, node);
  if (!entry->id)
    entry->id =
        format(writer->arena, "%s.%u", shape->is_named ? *(const char *const *)node : shape->name,
               HASH_COUNT(writer->shared));
  return entry->id;
}

static const char *word_at(const Slot *slot, int index) {
  for (int known = 0; known <= index; known++)
    if (!slot->words[known])
      internal_fault("the XML form has no word for value %d of '%s'", index, slot->name);
  return slot->words[index];
}

static const char *flags_text(Arena *arena, const Slot *slot, unsigned flags) {
  Strings words = {0};
  for (int bit = 0; flags; bit++, flags >>= 1)
    if (flags & 1)
      APPEND(arena, words, word_at(slot, bit));
  return words.count > 0 ? join(arena, words, " ") : NULL;
}

/* NULL if the attribute is left out. */
static const char *attribute_text(Writer *writer, const Slot *slot, const void *node) {
  switch (slot->kind) {
  case SLOT_INT:
    return number_text(writer->arena, MEMBER(int, node, slot));
  case SLOT_LONG:
    return number_text(writer->arena, MEMBER(long, node, slot));
  case SLOT_BOOL:
    return MEMBER(bool, node, slot) ? "true" : NULL;
  case SLOT_ENUM:
    return slot->is_optional && !MEMBER(int, node, slot) ? NULL
                                                         : word_at(slot, MEMBER(int, node, slot));
  case SLOT_FLAGS:
    return flags_text(writer->arena, slot, MEMBER(unsigned, node, slot));
  case SLOT_MACHINE:
    return MEMBER(const Machine *, node, slot)->name;
  case SLOT_REFERENCE:
    return id_of(writer, slot->shape, MEMBER(void *, node, slot));
  default:
    return MEMBER(const char *, node, slot);
  }
}

static void write_fields(Writer *writer, xmlNode *element, const Shape *shape, const void *node);

static void write_position(Writer *writer, xmlNode *element, Position at) {
  if (at.file && at.line && strcmp(at.file, writer->unit->source) == 0)
    at.file = NULL;
  write_fields(writer, element, &position_shape, &at);
}

static const char *element_name(const Shape *shape, const void *node) {
  const Variant *variant = variant_of(shape, node);
  if (shape->variants && !variant)
    internal_fault("the XML form has no element for this %s", shape->name);
  return variant ? variant->element : shape->name;
}

static void write_children(Writer *writer, xmlNode *element, const Slot *slot, const void *node) {
  int count = child_count(slot, node);
  if (count > 0 && slot->name)
    element = add_element(element, slot->name);
  for (int index = 0; index < count; index++) {
    const void *child = child_at(slot, node, index);
    write_fields(writer,
                 names_its_struct(slot) ? element
                                        : add_element(element, element_name(slot->shape, child)),
                 slot->shape, child);
  }
}

static void write_slots(Writer *writer, xmlNode *element, const Slot *slots, const void *node) {
  EACH_SLOT(slot, slots) {
    if (slot->kind == SLOT_POSITION)
      write_position(writer, element, MEMBER(Position, node, slot));
    else if (is_attribute(slot))
      set_attribute(writer, element, slot->name, attribute_text(writer, slot, node));
    else if (slot->kind == SLOT_TEXT)
      xmlNodeAddContent(element, escaped(writer->arena, MEMBER(const char *, node, slot)));
    else
      write_children(writer, element, slot, node);
  }
}

static void write_fields(Writer *writer, xmlNode *element, const Shape *shape, const void *node) {
  const Variant *variant = variant_of(shape, node);
  write_slots(writer, element, variant ? variant->slots : NULL, node);
  write_slots(writer, element, shape->slots, node);
}

static void write_tables(Writer *writer, xmlNode *root) {
  LIST(xmlNode *) tables = {0};
  for (const Shape *const *shape = shared_shapes; *shape; shape++)
    APPEND(writer->arena, tables, add_element(root, (*shape)->table));
  /* Writing an entry may add others at the end. */
  for (SharedNode *entry = writer->shared; entry; entry = entry->hh.next)
    EACH (table, tables) {
      if (shared_shapes[table - tables.items] != entry->shape)
        continue;
      xmlNode *element = add_element(*table, element_name(entry->shape, entry->node));
      set_attribute(writer, element, "id", entry->id);
      write_fields(writer, element, entry->shape, entry->node);
    }
}

static const char *document_text(Arena *arena, xmlNode *root) {
  xmlDoc *document = xmlNewDoc((const xmlChar *)"1.0");
  xmlDocSetRootElement(document, root);
  xmlChar *bytes = NULL;
  int count = 0;
  xmlDocDumpFormatMemoryEnc(document, &bytes, &count, "UTF-8", true);
  if (!bytes)
    internal_fault("no memory is left for the XML");
  const char *text = arena_string(arena, (const char *)bytes, count);
  xmlFree(bytes);
  xmlFreeDoc(document);
  return text;
}

const char *write_xml(const Unit *unit, Strings flags) {
  Writer writer = {.arena = unit->arena, .unit = unit};
  Document document = {.version = XML_VERSION, .unit = *unit, .flags = flags};
  xmlNode *root = xmlNewNode(NULL, (const xmlChar *)document_shape.name);
  write_fields(&writer, root, &document_shape, &document);
  write_tables(&writer, root);
  HASH_CLEAR(hh, writer.shared);
  return document_text(unit->arena, root);
}

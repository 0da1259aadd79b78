/* The schema follows from the same tables as the reader and the writer. */
#include "ir/printer.h"
#include "ir/shape.h"

typedef struct {
  Arena *arena;
  Printer *printer;
  int depth;
  LIST(const Shape *) shapes; /* those that need a definition */
} Schema;

PRINTF_LIKE(2) static void line(Schema *schema, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *text = format_list(schema->arena, pattern, arguments);
  va_end(arguments);
  print_line(schema->printer, "%*s%s", 2 * schema->depth, "", text);
}

/* These two do nothing without a tag. */
static void open_tag(Schema *schema, const char *tag, const char *name) {
  if (!tag)
    return;
  line(schema, "<%s%s>", tag, name ? format(schema->arena, " name=\"%s\"", name) : "");
  schema->depth++;
}

static void close_tag(Schema *schema, const char *tag) {
  if (!tag)
    return;
  schema->depth--;
  line(schema, "</%s>", tag);
}

static void refer_to(Schema *schema, const Shape *shape) {
  line(schema, "<ref name=\"%s\"/>", shape->name);
  EACH (known, schema->shapes) {
    if (*known == shape)
      return;
  }
  APPEND(schema->arena, schema->shapes, shape);
}

static const char *choice_of(Arena *arena, const char *const *words) {
  Strings values = {0};
  for (; *words; words++)
    APPEND(arena, values, *words);
  return join(arena, values, "|");
}

static const char *value_pattern(Arena *arena, const Slot *slot) {
  const char *matching = "<data type=\"token\"><param name=\"pattern\">";
  switch (slot->kind) {
  case SLOT_INT:
    return "<data type=\"int\"/>";
  case SLOT_LONG:
    return "<data type=\"long\"/>";
  case SLOT_BOOL:
    return "<data type=\"boolean\"/>";
  case SLOT_ENUM:
    return format(arena, "%s%s</param></data>", matching, choice_of(arena, slot->words));
  case SLOT_FLAGS:
    return format(arena, "%s((%s) ?)*</param></data>", matching, choice_of(arena, slot->words));
  default:
    return "<text/>";
  }
}

static void print_attribute(Schema *schema, const Slot *slot) {
  const char *attribute = format(schema->arena, "<attribute name=\"%s\">%s</attribute>", slot->name,
                                 value_pattern(schema->arena, slot));
  if (slot->kind == SLOT_POSITION)
    line(schema, "<ref name=\"position\"/>");
  else if (is_required(slot))
    line(schema, "%s", attribute);
  else
    line(schema, "<optional>%s</optional>", attribute);
}

static void print_slots(Schema *schema, const Slot *slots);

static void print_children(Schema *schema, const Slot *slot) {
  const char *outer = !is_required(slot) && (slot->name || !slot->is_list) ? "optional" : NULL;
  const char *element = slot->name ? "element" : NULL, *inner = slot->is_list ? "zeroOrMore" : NULL;
  open_tag(schema, outer, NULL);
  open_tag(schema, element, slot->name);
  open_tag(schema, inner, NULL);
  if (names_its_struct(slot))
    print_slots(schema, slot->shape->slots);
  else
    refer_to(schema, slot->shape);
  close_tag(schema, inner);
  close_tag(schema, element);
  close_tag(schema, outer);
}

static void print_slots(Schema *schema, const Slot *slots) {
  EACH_SLOT(slot, slots) {
    if (is_attribute(slot))
      print_attribute(schema, slot);
    else if (slot->kind == SLOT_TEXT)
      line(schema, "<text/>");
    else
      print_children(schema, slot);
  }
}

static void print_contents_of(Schema *schema, const Shape *shape, const Slot *variant_slots) {
  if (shape->table)
    line(schema, "<attribute name=\"id\"/>");
  print_slots(schema, variant_slots);
  print_slots(schema, shape->slots);
  for (const Shape *const *shared = shared_shapes; shape == &document_shape && *shared; shared++)
    print_children(schema,
                   &(Slot){SLOT_CHILD, (*shared)->table, .shape = *shared, .is_list = true});
}

/* One pattern serves all the variants that have the same slots. */
static void print_variants(Schema *schema, const Shape *shape) {
  for (const Variant *variant = shape->variants; variant->element; variant++) {
    const Variant *same = shape->variants;
    while (same->slots != variant->slots)
      same++;
    if (same != variant)
      continue;
    open_tag(schema, "element", NULL);
    open_tag(schema, "choice", NULL);
    for (; same->element; same++)
      if (same->slots == variant->slots)
        line(schema, "<name>%s</name>", same->element);
    close_tag(schema, "choice");
    print_contents_of(schema, shape, variant->slots);
    close_tag(schema, "element");
  }
}

static void print_definition(Schema *schema, const Shape *shape) {
  const char *tag = shape->variants ? "choice" : "element";
  open_tag(schema, "define", shape->name);
  open_tag(schema, tag, shape->variants ? NULL : shape->name);
  if (shape->variants)
    print_variants(schema, shape);
  else
    print_contents_of(schema, shape, NULL);
  close_tag(schema, tag);
  close_tag(schema, "define");
}

const char *xml_schema(Arena *arena) {
  Schema schema = {.arena = arena, .printer = printer_create(arena, NULL, NULL)};
  line(&schema, "<!-- Version %d of the IR's XML form, from acc2mncl's ir-schema option. -->",
       XML_VERSION);
  line(&schema, "<grammar xmlns=\"http://relaxng.org/ns/structure/1.0\"");
  line(&schema, "         datatypeLibrary=\"http://www.w3.org/2001/XMLSchema-datatypes\">");
  schema.depth++;
  open_tag(&schema, "start", NULL);
  refer_to(&schema, &document_shape);
  close_tag(&schema, "start");
  for (int index = 0; index < schema.shapes.count; index++)
    print_definition(&schema, schema.shapes.items[index]);
  open_tag(&schema, "define", "position");
  print_slots(&schema, position_shape.slots);
  close_tag(&schema, "define");
  close_tag(&schema, "grammar");
  return printed_text(schema.printer);
}

#include "ir/shape.h"

#include <string.h>

bool is_attribute(const Slot *slot) {
  return slot->kind < SLOT_TEXT;
}

bool is_required(const Slot *slot) {
  bool has_default = slot->kind == SLOT_INT || slot->kind == SLOT_LONG || slot->kind == SLOT_BOOL ||
                     slot->kind == SLOT_FLAGS || slot->kind == SLOT_POSITION;
  return !has_default && !slot->is_optional && !slot->is_list;
}

bool names_its_struct(const Slot *slot) {
  return slot->kind == SLOT_EMBEDDED && slot->name && !slot->is_list;
}

static bool has_operator(const Shape *shape, int kind) {
  return shape == &expr_shape && (kind == EXPR_UNARY || kind == EXPR_BINARY || kind == EXPR_ASSIGN);
}

const Variant *variant_of(const Shape *shape, const void *node) {
  for (const Variant *variant = shape->variants; variant && variant->element; variant++)
    if (variant->kind == *(const int *)node &&
        (!has_operator(shape, variant->kind) || variant->op == ((const Expr *)node)->binary.op))
      return variant;
  return NULL;
}

void set_variant(const Shape *shape, const Variant *variant, void *node) {
  *(int *)node = variant->kind;
  if (has_operator(shape, variant->kind))
    ((Expr *)node)->binary.op = variant->op;
}

int child_count(const Slot *slot, const void *node) {
  if (slot->is_list)
    return MEMBER(const AnyList, node, slot).count;
  if (slot->kind == SLOT_CHILD)
    return MEMBER(void *, node, slot) != NULL;
  const char *bytes = &MEMBER(const char, node, slot);
  bool is_zero = !bytes[0] && memcmp(bytes, bytes + 1, slot->shape->size - 1) == 0;
  return !(slot->is_optional && is_zero);
}

const void *child_at(const Slot *slot, const void *node, int index) {
  char *first = slot->is_list ? MEMBER(const AnyList, node, slot).items : &MEMBER(char, node, slot);
  return slot->kind == SLOT_CHILD ? ((void **)first)[index] : first + index * slot->shape->size;
}

int word_index(const char *const *words, const char *word) {
  for (int index = 0; words[index]; index++)
    if (strcmp(words[index], word) == 0)
      return index;
  return -1;
}

SharedNode *shared_entry(Arena *arena, SharedNode **table, const Shape *shape, const void *node) {
  SharedNode *entry = NULL;
  HASH_FIND(hh, *table, &node, sizeof node, entry);
  if (!entry) {
    entry = NEW(arena, SharedNode, .shape = shape, .node = node);
    HASH_ADD(hh, *table, node, sizeof node, entry);
  }
  return entry;
}

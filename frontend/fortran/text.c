/* The device has no character data. A region cannot change any either, so where it only compares
   some, as with the name of a scheme or a boundary condition, the host does that beforehand. */
#include "frontend/fortran/lower.h"

#include <string.h>

bool is_text(const Value *value) {
  return is_opaque(value) && strcmp(value->type->record.name, "character") == 0;
}

Value *text_value(Lowering *lowering, const char *host_text) {
  Value *value = typed_value(lowering, &(Entity){.type = {BASE_CHARACTER, .kind = 1}});
  value->host_text = host_text;
  return value;
}

static const char *host_spelling(Lowering *lowering, const Value *value) {
  if (!is_text(value) || !value->host_text || value->rank || value->presence)
    REFUSE(lowering, "character data cannot be used on the device, except to compare scalars that "
                     "are the same throughout the region");
  return value->host_text;
}

Value *select_text(Lowering *lowering, const Value *text, Nodes subscripts) {
  Strings parts = {0};
  EACH (subscript, subscripts) {
    bool is_range = (*subscript)->kind == NODE_TRIPLET;
    Strings bounds = {0};
    for (int index = 0; index <= is_range; index++) {
      const Node *bound = is_range ? (*subscript)->operands.items[index] : *subscript;
      const char *spelling = bound ? invariant_text(lowering, lower_scalar(lowering, bound)) : "";
      if (!spelling || !text->host_text || (!text->host_root && text->host_text[0] != '\'') ||
          (is_range && text->rank))
        return text_value(lowering, NULL);
      APPEND(lowering->arena, bounds, spelling);
    }
    APPEND(lowering->arena, parts, join(lowering->arena, bounds, ":"));
  }
  Value *part = text_value(lowering, format(lowering->arena, "%s(%s)", text->host_text,
                                            join(lowering->arena, parts, ", ")));
  part->presence = text->presence;
  part->host_root = text->host_root;
  return part;
}

Value *lower_text_intrinsic(Lowering *lowering, const char *name, Nodes arguments) {
  if (!lists_name("trim adjustl", name) || arguments.count != 1)
    return NULL;
  const char *inner = host_spelling(lowering, lower_any(lowering, arguments.items[0]));
  return text_value(lowering, format(lowering->arena, "%s(%s)", name, inner));
}

Expr *compare_texts(Lowering *lowering, const char *relation, const Value *left,
                    const Value *right) {
  if (!lists_name("== /= < <= > >=", relation))
    REFUSE(lowering, "character data cannot be used on the device");
  return host_truth(lowering, "comparison",
                    format(lowering->arena, "%s %s %s", host_spelling(lowering, left), relation,
                           host_spelling(lowering, right)));
}

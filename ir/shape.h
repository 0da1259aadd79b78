/* Each kind of IR node, described once as data. The XML writer, reader and schema, and the
   verifier, all walk these tables. */
#ifndef IR_SHAPE_H
#define IR_SHAPE_H

#include "ir/xml.h"

#include <uthash.h>

enum { XML_VERSION = 1, MAX_IR_DEPTH = 10000 };

typedef struct Shape Shape;

typedef enum {
  /* Attributes. Numbers, booleans and flags are left out when they are zero. */
  SLOT_INT,
  SLOT_LONG,
  SLOT_BOOL,
  SLOT_ENUM,
  SLOT_FLAGS,
  SLOT_STRING,
  SLOT_POSITION, /* the attributes of `position_shape`; the file is left out if it is the source */
  SLOT_MACHINE,
  SLOT_REFERENCE, /* a pointer to a shared node, which has an id and stands in a table */
  /* Contents. */
  SLOT_TEXT,
  SLOT_CHILD,    /* a pointer to a node that has no other parent */
  SLOT_EMBEDDED, /* a struct held by value */
} SlotKind;

typedef struct {
  SlotKind kind;
  /* The attribute, the element of an embedded struct, or the element around a child or a list.
     Without a name, children stand in their parent. */
  const char *name;
  size_t offset;
  const Shape *shape;
  const char *const *words; /* an enumeration's values or a set's bits, then NULL */
  bool is_optional, is_list;
} Slot;

/* Which members of a union a node uses. Lists of slots end with a zeroed one. */
typedef struct {
  const char *element;
  int kind;
  Operator op; /* of a unary, binary or assignment expression */
  const Slot *slots;
} Variant;

struct Shape {
  const char *name; /* also the element, if there are no variants */
  size_t size;
  const Slot *slots;       /* with variants, only attributes */
  const Variant *variants; /* chosen by the node's first member; they end with a zeroed one */
  const char *table;       /* of a shared node */
  bool is_named;           /* the first member is a name */
};

extern const Shape document_shape, piece_shape, region_shape, type_shape, symbol_shape, expr_shape,
    stmt_shape, range_shape, function_shape, directive_shape, clause_shape, item_shape,
    kernel_shape, result_shape, position_shape;
/* Those with a table, in the tables' order, then NULL. */
extern const Shape *const shared_shapes[];
/* Indexed by TypeKind; they need no entry in the table. */
extern const char *const basic_type_ids[];

/* Any LIST. */
typedef struct __attribute__((may_alias)) {
  void *items;
  int count;
} AnyList;

#define MEMBER(Type, node, slot) (*(Type *)((char *)(node) + (slot)->offset))
#define EACH_SLOT(slot, slots)                                                                     \
  for (const Slot *(slot) = (slots); (slot) && ((slot)->name || (slot)->kind); (slot)++)

bool is_attribute(const Slot *slot);
bool is_required(const Slot *slot);
/* The slot's element is the embedded struct itself, rather than one around its contents. */
bool names_its_struct(const Slot *slot);
/* NULL if the shape has no variants, or none for this node. */
const Variant *variant_of(const Shape *shape, const void *node);
void set_variant(const Shape *shape, const Variant *variant, void *node);
/* The nodes that a child or embedded slot holds: none, one, or a list's. */
int child_count(const Slot *slot, const void *node);
const void *child_at(const Slot *slot, const void *node, int index);
/* -1 if it is not among the words. */
int word_index(const char *const *words, const char *word);

/* What a walk knows about a shared node. Entries are kept in the order of their first mention. */
typedef struct {
  const Shape *shape;
  const void *node;
  const char *id;
  int mark;
  UT_hash_handle hh;
} SharedNode;

/* The node's entry, which is made if need be. HASH_CLEAR frees the table. */
SharedNode *shared_entry(Arena *arena, SharedNode **table, const Shape *shape, const void *node);

#endif

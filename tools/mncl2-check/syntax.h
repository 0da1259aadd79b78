/* An MNCL file as a tree, with macros expanded and every conversion explicit. */
#ifndef TOOLS_MNCL2_CHECK_SYNTAX_H
#define TOOLS_MNCL2_CHECK_SYNTAX_H

#include "ir/tree.h"
#include "runtime/emulators/mncore2/image.h"

enum { WIDEST_VECTOR = 8 };

/* Of a pointer, the rest describes what it points to. */
typedef struct {
  TypeKind scalar; /* TYPE_STRUCT for all that the dialect lacks */
  int width;       /* 1, or a vector's components */
  long elements;   /* 1, or an array's, over all dimensions */
  int rank;
  bool is_pointer;
} Shape;

typedef enum {
  NODE_LITERAL,
  NODE_NAME,
  NODE_UNARY,
  NODE_BINARY,
  NODE_ASSIGN,
  NODE_CONDITIONAL,
  NODE_CONVERT,
  NODE_CALL,
  NODE_INDEX,
  NODE_DEREFERENCE,
  NODE_COMPONENTS, /* v.xy */
  NODE_LIST,       /* an initialiser, or a vector from its parts */
  NODE_VARIABLE,   /* its child, if any, is the initialiser */
  NODE_FUNCTION,   /* its children are the parameters and then the body */
  NODE_SEQUENCE,
  NODE_IF,
  NODE_LOOP,
  NODE_BREAK,
  NODE_CONTINUE,
  NODE_RETURN,
  NODE_OTHER,
} NodeKind;

typedef struct Node Node;
typedef LIST(Node *) Nodes;

struct Node {
  NodeKind kind;
  Position at;
  Shape shape;
  Nodes children;
  const char *name; /* also a builtin's, the letters of NODE_COMPONENTS, or what NODE_OTHER is */
  Operator op;
  Word literal;
  Node *declaration; /* of a name or a called function; NULL for a builtin */
  bool is_persistent, is_constant, is_kernel, is_builtin;
  bool is_unrolled; /* a whole `for` under `#pragma unroll` */
  struct Variable *variable;
};

/* The variables and function definitions at file scope. Errors go to `diagnostics`. */
Nodes read_syntax(Arena *arena, Diagnostics *diagnostics, const char *path, Strings flags);

#endif

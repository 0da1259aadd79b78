#include "backends/scratchpad/private_arrays.h"

#include "ir/build.h"
#include "ir/walk.h"

enum { MOST_STACK_BYTES = 1024 };

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  Symbols *arrays;
} Removal;

static int parameter_index(const Kernel *kernel, const Expr *length) {
  EACH (parameter, kernel->parameters)
    if (length->kind == EXPR_VARIABLE && length->variable == *parameter &&
        type_size(length->type) >= (long)sizeof(int))
      return (int)(parameter - kernel->parameters.items);
  return -1;
}

const char *private_array_text(Arena *arena, const Kernel *kernel, const Symbol *array) {
  long bytes = type_size(innermost_type(array->type)), length;
  Strings lengths = {0};
  for (const Type *type = array->type; type->kind == TYPE_ARRAY; type = type->array.element)
    if (is_constant(type->array.length, &length))
      bytes *= length;
    else if (parameter_index(kernel, type->array.length) >= 0)
      APPEND(arena, lengths, format(arena, "%d", parameter_index(kernel, type->array.length)));
    else
      return NULL;
  return lengths.count ? format(arena, "{%ld, %d, (const int[]){%s}}", bytes, lengths.count,
                                join(arena, lengths, ", "))
                       : format(arena, "{%ld, 0, 0}", bytes);
}

static void remove_declaration(Stmt **slot, void *context) {
  const Removal *removal = context;
  const Stmt *stmt = *slot;
  if (stmt->kind != STMT_DECLARE || stmt->declare.initial)
    return;
  Symbol *symbol = stmt->declare.symbol;
  long bytes = type_size(symbol->type);
  if (symbol->type->kind == TYPE_ARRAY && (bytes < 0 || bytes > MOST_STACK_BYTES) &&
      private_array_text(removal->arena, removal->kernel, symbol)) {
    add_symbol(removal->arena, removal->arrays, symbol);
    *slot = new_block(removal->arena, stmt->at, (Stmts){0});
  }
}

const Kernel *without_private_arrays(Arena *arena, const Kernel *kernel, Symbols *arrays) {
  Kernel *copy = arena_copy(arena, kernel, sizeof *kernel);
  copy->local_body = copy_stmt(arena, kernel->local_body);
  walk_stmt(&copy->local_body, &(Visitor){.after_stmt = remove_declaration,
                                          .context = &(Removal){arena, kernel, arrays}});
  copy->needs |= arrays->count ? NEEDS_VARIABLE_ARRAYS : 0;
  return copy;
}

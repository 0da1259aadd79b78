#include "ir/callees.h"

#include "ir/walk.h"

typedef struct {
  Arena *arena;
  Functions functions;
} Callees;

static bool note_callee(Expr **slot, void *context) {
  Callees *callees = context;
  if ((*slot)->kind != EXPR_CALL)
    return true;
  Function *function = (*slot)->call.function;
  EACH (known, callees->functions)
    if (*known == function)
      return true;
  APPEND(callees->arena, callees->functions, function);
  walk_stmt(&function->body, &(Visitor){note_callee, .context = callees});
  return true;
}

Functions functions_called_by(Arena *arena, const Stmt *stmt) {
  Callees callees = {.arena = arena};
  walk_stmt((Stmt **)&stmt, &(Visitor){note_callee, .context = &callees});
  return callees.functions;
}

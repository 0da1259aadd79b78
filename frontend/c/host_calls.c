/* Some calls cannot be device code: through a pointer, or of a static function that cannot be
   translated. Each gets an exported stub in the host file, which the IR knows as a function with
   no body, so a kernel that makes the call is left to the host. */
#include "frontend/c/lower.h"

static const Type *void_pointer(Arena *arena) {
  return pointer_type(arena, basic_type(TYPE_VOID));
}

/* The host file has no names for the IR's records, so pointers lose their types there. */
static const char *type_text(const Type *type) {
  return type->kind == TYPE_POINTER ? "void *" : basic_type_spelling(type->kind);
}

bool can_have_stub(const Function *function) {
  bool has_record = is_record(function->result);
  EACH (parameter, function->parameters)
    has_record |= is_record((*parameter)->type);
  return !has_record && !function->is_variadic;
}

static const char *parameter_name(Arena *arena, int index) {
  return format(arena, "acc2mncl_%d", index);
}

/* Renames the function to a stub that returns `value`. */
static Function *define_stub(Program *program, Function *function, const char *value) {
  Arena *arena = program->unit->arena;
  Strings parameters = {0};
  for (int i = 0; i < function->parameters.count; i++)
    APPEND(arena, parameters,
           format(arena, "%s %s", type_text(function->parameters.items[i]->type),
                  parameter_name(arena, i)));
  function->name =
      format(arena, "%s_%s_%d", function->name, program->unit->tag, program->stubs.count);
  const char *signature = format(arena, "%s %s(%s)", type_text(function->result), function->name,
                                 parameters.count > 0 ? join(arena, parameters, ", ") : "void");
  const char *text = format(arena, "\n%s;\n%s {\n  %s__extension__(%s)%s;\n}\n", signature,
                            signature, function->result->kind == TYPE_VOID ? "" : "return ",
                            type_text(function->result), value);
  APPEND(arena, program->stubs, (Piece){PIECE_TEXT, function->at, .text = text});
  APPEND(arena, program->unit->functions, function);
  return function;
}

static const char *argument_list(Arena *arena, const Function *function, int first) {
  Strings names = {0};
  for (int i = first; i < function->parameters.count; i++)
    APPEND(arena, names, parameter_name(arena, i));
  return join(arena, names, ", ");
}

void call_on_host(Program *program, Function *function) {
  Arena *arena = program->unit->arena;
  define_stub(program, function,
              format(arena, "%s(%s)", function->name, argument_list(arena, function, 0)));
}

Expr *lower_function_address(Lowering *lowering, CXCursor reference) {
  Function *function =
      NEW(lowering->arena, Function, "function_address", cursor_position(lowering, reference),
          .result = void_pointer(lowering->arena));
  define_stub(lowering->program, function, spelling_of(lowering->syntax, reference));
  return new_call(lowering->arena, function, (Exprs){0});
}

Expr *lower_indirect_call(Lowering *lowering, CXCursor call, CXCursor pointer) {
  Arena *arena = lowering->arena;
  CXType type = clang_getCanonicalType(clang_getCursorType(pointer));
  if (type.kind == CXType_Pointer)
    type = clang_getPointeeType(type);
  Exprs given = lower_arguments(lowering, call, 0), arguments = {0};
  Function *called = lower_signature(lowering, call, type, given);
  if (!can_have_stub(called))
    refuse(lowering, call,
           "a call through a pointer in device code can pass only a fixed list of numbers and "
           "pointers");

  Function *stub =
      NEW(arena, Function, "call_through_pointer", called->at, .result = called->result);
  APPEND(arena, stub->parameters, new_local(arena, "function", void_pointer(arena), called->at));
  APPEND(arena, arguments, lower_expr(lowering, pointer));
  Strings types = {0};
  for (int i = 0; i < given.count; i++) {
    APPEND(arena, stub->parameters, called->parameters.items[i]);
    APPEND(arena, arguments, given.items[i]);
    APPEND(arena, types, type_text(called->parameters.items[i]->type));
  }
  define_stub(lowering->program, stub,
              format(arena, "((%s (*)(%s))%s)(%s)", type_text(called->result),
                     types.count > 0 ? join(arena, types, ", ") : "void", parameter_name(arena, 0),
                     argument_list(arena, stub, 1)));
  return new_call(arena, stub, arguments);
}

/* The functions that regions call, directly or not, and those that `routine` names. */
#include "frontend/c/lower.h"

#include <string.h>

typedef struct {
  Function *function;
  CXCursor definition;
  Failure failure;
  bool is_host_only; /* so no file has a device version, whatever `routine` says */
} Callee;

static const CXCursor *function_named(const Program *program, const char *name) {
  return get_name(&program->syntax->functions, name, strlen(name));
}

/* A length that is not just a parameter is worked out on entry, so the parameter arrives untyped
   and a local takes its name. */
static Symbol *lower_parameter(Lowering *lowering, CXCursor declaration) {
  Arena *arena = lowering->arena;
  CXType written = clang_getCursorType(declaration);
  Lengths lengths = {0};
  if (is_variably_modified(written)) {
    lengths.sizes = size_expressions(lowering, declaration);
    lengths.sizes.count -= written.kind == CXType_VariableArray && lengths.sizes.count > 0;
  }
  int hoisted_before = lowering->hoisted.count;
  const Type *type = decayed(arena, lower_type(lowering, declaration, written, lengths));
  Symbol *symbol = declare_local(lowering, declaration, type);
  if (lowering->hoisted.count == hoisted_before)
    return symbol;
  Symbol *untyped = new_local(arena, format(arena, "%s_argument", symbol->name),
                              pointer_type(arena, basic_type(TYPE_VOID)), symbol->at);
  APPEND(arena, lowering->hoisted,
         new_declare(arena, symbol, new_cast(arena, type, new_variable(arena, untyped))));
  return untyped;
}

static void lower_definition(Lowering *lowering, void *context) {
  Callee *callee = context;
  require_clean(lowering, callee->definition);
  if (callee->function->is_variadic)
    refuse(lowering, callee->definition, "device code cannot take a variable number of arguments");
  Symbols parameters = {0};
  for (int i = 0; i < clang_Cursor_getNumArguments(callee->definition); i++)
    APPEND(lowering->arena, parameters,
           lower_parameter(lowering, clang_Cursor_getArgument(callee->definition, i)));
  lowering->is_function = true;
  Stmt *body = lower_body(lowering, last_child(lowering->syntax, callee->definition), NULL);
  callee->function->parameters = parameters;
  callee->function->body = body;
}

static const Type *promoted(Arena *arena, const Type *type) {
  if (type->kind == TYPE_FLOAT)
    return basic_type(TYPE_DOUBLE);
  return is_arithmetic(type) ? common_type(type, type) : decayed(arena, type);
}

Function *lower_signature(Lowering *lowering, CXCursor at, CXType type, Exprs arguments) {
  Arena *arena = lowering->arena;
  type = clang_getCanonicalType(type);
  bool has_prototype = type.kind == CXType_FunctionProto;
  Function *function =
      NEW(arena, Function, .at = cursor_position(lowering, at),
          .result = lower_type(lowering, at, clang_getResultType(type), (Lengths){0}),
          .is_variadic = has_prototype && clang_isFunctionTypeVariadic(type));
  for (int i = 0; i < (has_prototype ? clang_getNumArgTypes(type) : arguments.count); i++) {
    const Type *parameter = has_prototype
                                ? lower_type(lowering, at, clang_getArgType(type, i), (Lengths){0})
                                : promoted(arena, arguments.items[i]->type);
    APPEND(arena, function->parameters,
           new_local(arena, format(arena, "argument%d", i + 1), decayed(arena, parameter),
                     function->at));
  }
  return function;
}

static Function *lower_prototype(Lowering *lowering, CXCursor declaration, Exprs arguments) {
  Function *function =
      lower_signature(lowering, declaration, clang_getCursorType(declaration), arguments);
  function->name = spelling_of(lowering->syntax, declaration);
  return function;
}

static bool is_in_library(const Lowering *lowering, CXCursor declaration) {
  return line_at(lowering->syntax->source, offset_of(declaration))->passage < 0;
}

/* A body that cannot be translated is left to the host, which has compiled it anyway. */
static void define_callee(Program *program, Callee *callee) {
  Function *function = callee->function;
  bool is_linkable = clang_getCursorLinkage(callee->definition) == CXLinkage_External &&
                     !clang_Cursor_isFunctionInlined(callee->definition);
  Failure failure = attempt(program, lower_definition, callee);
  if (failure.is_invalid || (failure.message && !is_linkable && !can_have_stub(function))) {
    callee->failure = failure;
    return;
  }
  callee->is_host_only = failure.message != NULL;
  function->is_exported = is_linkable && !failure.message;
  if (failure.message)
    report_warning(program->unit->diagnostics, failure.at,
                   "%s, so the host runs '%s', with its own global variables", failure.message,
                   function->name);
  if (failure.message && !is_linkable)
    call_on_host(program, function);
  else
    APPEND(program->unit->arena, program->unit->functions, function);
}

static Callee *add_callee(Lowering *lowering, CXCursor declaration, Exprs arguments) {
  Program *program = lowering->program;
  CXCursor definition = clang_getCursorDefinition(declaration);
  /* A system header's inline copy of a library function is not the user's code. */
  bool has_body = !clang_Cursor_isNull(definition) &&
                  (clang_getCursorLinkage(definition) != CXLinkage_External ||
                   !is_in_library(lowering, definition));
  Callee *callee = NEW(lowering->arena, Callee,
                       lower_prototype(lowering, has_body ? definition : declaration, arguments),
                       .definition = definition);
  put_number(lowering->arena, &program->callees, identity_of(declaration), callee);
  if (has_body) {
    define_callee(program, callee);
  } else {
    callee->is_host_only = is_in_library(lowering, clang_getCanonicalCursor(declaration));
    APPEND(lowering->arena, program->unit->functions, callee->function);
  }
  return callee;
}

static Function *lower_function(Lowering *lowering, CXCursor declaration, Exprs arguments,
                                Directive *routine) {
  Callee *callee = get_number(&lowering->program->callees, identity_of(declaration));
  if (!callee)
    callee = add_callee(lowering, declaration, arguments);
  if (callee->failure.message) {
    Failure failure = callee->failure;
    failure.call = lowering->call;
    give_up(lowering, failure);
  }
  if (routine && !callee->is_host_only)
    callee->function->routine = routine;
  return callee->function;
}

/* A function that `bind` names need not be declared; it then has the original's signature. */
static Function *lower_undeclared(Lowering *lowering, CXCursor original, Exprs arguments,
                                  Directive *routine, const char *name) {
  Program *program = lowering->program;
  Function *function = get_name(&program->undeclared, name, strlen(name));
  if (!function) {
    function = lower_prototype(lowering, original, arguments);
    function->name = name;
    function->routine = routine;
    put_name(lowering->arena, &program->undeclared, name, strlen(name), function);
    APPEND(lowering->arena, program->unit->functions, function);
  }
  return function;
}

Function *lower_callee(Lowering *lowering, CXCursor declaration, Exprs arguments) {
  Directive *routine = get_number(&lowering->program->routines, identity_of(declaration));
  const Clause *bind = find_clause(routine, CLAUSE_BIND);
  if (!bind)
    return lower_function(lowering, declaration, arguments, routine);
  const char *name = bind->arguments.items[0].text;
  const CXCursor *bound = function_named(lowering->program, name);
  return bound ? lower_function(lowering, *bound, arguments, routine)
               : lower_undeclared(lowering, declaration, arguments, routine, name);
}

/* The declaration of the function that a `routine` directive applies to, or a null cursor. */
static CXCursor routine_subject(const Program *program, const Marker *marker) {
  const Clause *subject = find_clause(marker->directive, CLAUSE_SUBJECT);
  if (!subject)
    return marker->statement;
  const CXCursor *named = function_named(program, subject->items.items[0].designator.text);
  return named ? *named : clang_getNullCursor();
}

void note_routines(Program *program) {
  EACH (marker, program->syntax->markers) {
    Directive *directive = (*marker)->directive;
    if (directive->kind != DIRECTIVE_ROUTINE)
      continue;
    const Clause *subject = find_clause(directive, CLAUSE_SUBJECT);
    CXCursor function = routine_subject(program, *marker);
    if (function.kind == CXCursor_FunctionDecl)
      put_number(program->unit->arena, &program->routines, identity_of(function), directive);
    else if (subject)
      report_error(program->unit->diagnostics, subject->items.items[0].at,
                   "no function named '%s' is declared", subject->items.items[0].designator.text);
    else
      report_error(program->unit->diagnostics, directive->at,
                   "'routine' must be followed by a function, or name one in parentheses");
  }
}

static void lower_routine(Lowering *lowering, void *function) {
  lower_callee(lowering, *(CXCursor *)function, (Exprs){0});
}

void lower_routines(Program *program) {
  EACH (marker, program->syntax->markers) {
    if ((*marker)->directive->kind != DIRECTIVE_ROUTINE)
      continue;
    CXCursor function = routine_subject(program, *marker);
    report_failure(program, attempt(program, lower_routine, &function));
  }
}

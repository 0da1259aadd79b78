/* The functions that regions call, directly or not, and those that `routine` names. */
#include "frontend/c/lower.h"

#include <string.h>

typedef struct {
  Function *function;
  CXCursor definition;
  Failure failure;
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

/* Without a prototype, the first call shows what the function takes. */
static Function *lower_prototype(Lowering *lowering, CXCursor declaration, Exprs arguments) {
  Arena *arena = lowering->arena;
  CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
  bool has_prototype = type.kind == CXType_FunctionProto;
  Function *function =
      NEW(arena, Function, spelling_of(lowering->syntax, declaration),
          cursor_position(lowering, declaration),
          lower_type(lowering, declaration, clang_getResultType(type), (Lengths){0}),
          .is_variadic = has_prototype && clang_isFunctionTypeVariadic(type));
  for (int i = 0; i < (has_prototype ? clang_getNumArgTypes(type) : arguments.count); i++) {
    const Type *parameter =
        has_prototype ? lower_type(lowering, declaration, clang_getArgType(type, i), (Lengths){0})
                      : promoted(arena, arguments.items[i]->type);
    APPEND(arena, function->parameters,
           new_local(arena, format(arena, "argument%d", i + 1), decayed(arena, parameter),
                     function->at));
  }
  return function;
}

/* A system header's inline copy of a library function is not the user's code. */
static bool has_own_body(const Lowering *lowering, CXCursor definition) {
  return !clang_Cursor_isNull(definition) &&
         (clang_getCursorLinkage(definition) != CXLinkage_External ||
          line_at(lowering->syntax->source, offset_of(definition))->passage >= 0);
}

static Function *lower_function(Lowering *lowering, CXCursor declaration, Exprs arguments,
                                Directive *routine) {
  Program *program = lowering->program;
  Callee *callee = get_number(&program->callees, identity_of(declaration));
  if (!callee) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    bool has_body = has_own_body(lowering, definition);
    Function *function = lower_prototype(lowering, has_body ? definition : declaration, arguments);
    callee = NEW(lowering->arena, Callee, function, .definition = definition);
    put_number(lowering->arena, &program->callees, identity_of(declaration), callee);
    bool is_linkable = clang_getCursorLinkage(declaration) == CXLinkage_External &&
                       !(has_body && clang_Cursor_isFunctionInlined(definition));
    Failure failure = has_body ? attempt(program, lower_definition, callee) : (Failure){0};
    function->is_exported = is_linkable && function->body;
    if (failure.message && !is_linkable)
      callee->failure = failure;
    else
      APPEND(lowering->arena, program->unit->functions, function);
  }
  if (callee->failure.message)
    give_up(lowering, (Failure){callee->failure.at, callee->failure.message, lowering->call});
  if (routine)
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

/* One that fails matters only if a region calls it, and then the region has said so. */
void lower_routines(Program *program) {
  EACH (marker, program->syntax->markers) {
    if ((*marker)->directive->kind != DIRECTIVE_ROUTINE)
      continue;
    CXCursor function = routine_subject(program, *marker);
    attempt(program, lower_routine, &function);
  }
}

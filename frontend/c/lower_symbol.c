/* Variables: those that lowered code declares, and the host's that it uses. */
#include "frontend/c/lower.h"

/* A larger table is data to be moved, not text to be repeated in device code. */
enum { MAX_CONSTANT_BYTES = 4096 };

Symbol *declare_local(Lowering *lowering, CXCursor declaration, const Type *type) {
  Symbol *symbol = new_local(lowering->arena, spelling_of(lowering->syntax, declaration), type,
                             cursor_position(lowering, declaration));
  put_number(lowering->arena, &lowering->locals, identity_of(declaration), symbol);
  return symbol;
}

Symbol *hoist_temporary(Lowering *lowering, const char *name, const Type *type, CXCursor at) {
  Symbol *symbol = new_local(lowering->arena, name, type, cursor_position(lowering, at));
  APPEND(lowering->arena, lowering->hoisted, new_declare(lowering->arena, symbol, NULL));
  return symbol;
}

typedef struct {
  Arena *arena;
  bool is_constant;
} Folding;

static bool fold_constants(Expr **slot, void *context) {
  Folding *folding = context;
  Expr *expr = *slot;
  if (expr->kind == EXPR_VARIABLE && expr->variable->constant && is_arithmetic(expr->type))
    *slot = copy_expr(folding->arena, expr->variable->constant);
  else if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CALL)
    folding->is_constant = false;
  return folding->is_constant;
}

typedef struct {
  Symbol *symbol;
  CXCursor initializer;
} ConstantTask;

static void lower_constant(Lowering *lowering, void *context) {
  ConstantTask *task = context;
  const Type *type = task->symbol->type;
  require_clean(lowering, task->initializer);
  Expr *value = lower_initializer(lowering, task->initializer, type);
  Folding folding = {lowering->arena, lowering->hoisted.count == 0};
  walk_expr(&value, &(Visitor){fold_constants, .context = &folding});
  if (!folding.is_constant)
    return;
  long number;
  if (is_integer(type) && is_constant(value, &number))
    value = new_integer(lowering->arena, number);
  task->symbol->constant = is_arithmetic(type) ? new_cast(lowering->arena, type, value) : value;
}

/* Host code cannot name a static variable of device code, so its size is no reason to refuse. */
static void find_constant(Lowering *lowering, Symbol *symbol, CXCursor declaration) {
  CXCursor definition = clang_getCursorDefinition(declaration);
  ConstantTask task = {symbol, clang_Cursor_getVarDeclInitializer(definition)};
  bool is_in_block = clang_getCursorSemanticParent(declaration).kind == CXCursor_FunctionDecl;
  long bytes = type_size(symbol->type);
  if (declaration.kind == CXCursor_VarDecl && !clang_Cursor_isNull(task.initializer) && bytes > 0 &&
      (bytes <= MAX_CONSTANT_BYTES || (is_in_block && symbol->storage == STORAGE_GLOBAL)) &&
      !holds_pointers(symbol->type) && !may_be_changed(lowering->program->usage, definition))
    attempt(lowering->program, lower_constant, &task);
}

typedef struct {
  const Lowering *lowering;
  bool is_steady;
} SteadinessCheck;

static enum CXChildVisitResult check_steadiness(CXCursor cursor, CXCursor parent,
                                                CXClientData data) {
  (void)parent;
  SteadinessCheck *check = data;
  const Usage *usage = check->lowering->program->usage;
  CXCursor used = clang_getCursorReferenced(cursor);
  if (cursor.kind == CXCursor_DeclRefExpr && used.kind != CXCursor_EnumConstantDecl)
    check->is_steady &= !is_array(clang_getCursorType(used)) && !may_be_changed(usage, used) &&
                        !may_be_shadowed(usage, used) &&
                        clang_getCanonicalType(clang_getCursorType(used)).kind != CXType_Pointer;
  return CXChildVisit_Recurse;
}

/* The `n` of a parameter `a[n][m]`, if the pointer and `n` keep their meaning throughout. */
static Expr *declared_length(Lowering *lowering, CXCursor parameter) {
  CXType written = clang_getCursorType(parameter), type = clang_getCanonicalType(written);
  if (may_be_changed(lowering->program->usage, parameter))
    return NULL;
  if (type.kind == CXType_ConstantArray)
    return new_integer(lowering->arena, clang_getArraySize(type));
  Cursors sizes = size_expressions(lowering, parameter);
  if (written.kind != CXType_VariableArray || sizes.count == 0)
    return NULL;
  CXCursor size = sizes.items[sizes.count - 1];
  SteadinessCheck check = {lowering, true};
  check_steadiness(size, size, &check);
  clang_visitChildren(size, check_steadiness, &check);
  const char *name = format(lowering->arena, "%s_length", spelling_of(lowering->syntax, parameter));
  return check.is_steady
             ? new_host_value(lowering, parameter, name, text_of(lowering->syntax, size))
             : NULL;
}

static Symbol *lower_host_variable(Lowering *lowering, CXCursor declaration) {
  Program *program = lowering->program;
  const char *name = spelling_of(lowering->syntax, declaration);
  CXType type = clang_getCursorType(declaration);
  if (clang_isInvalidDeclaration(declaration))
    refuse(lowering, declaration, "device code cannot use this declaration of '%s'", name);
  Symbol *symbol =
      NEW(lowering->arena, Symbol, name,
          lower_type(lowering, declaration, type, (Lengths){.host_text = name}),
          cursor_position(lowering, declaration),
          clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 ? STORAGE_GLOBAL : STORAGE_HOST,
          .read_by_host = may_be_read_by_host(program->usage, declaration));
  put_number(lowering->arena, &program->symbols, identity_of(declaration), symbol);
  if (declaration.kind == CXCursor_ParmDecl && is_array(type)) {
    symbol->type = decayed(lowering->arena, symbol->type);
    symbol->declared_length = declared_length(lowering, declaration);
  }
  program->uses_register |= clang_Cursor_getStorageClass(declaration) == CX_SC_Register;
  find_constant(lowering, symbol, declaration);
  return symbol;
}

Symbol *lower_variable(Lowering *lowering, CXCursor declaration) {
  int identity = identity_of(declaration);
  Symbol *symbol = get_number(&lowering->locals, identity);
  if (!symbol)
    symbol = get_number(&lowering->program->symbols, identity);
  return symbol ? symbol : lower_host_variable(lowering, declaration);
}

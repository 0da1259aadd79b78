/* Where OpenCL C differs from C: its reserved words and its library. */
#include "backends/mncore/mncl.h"

#include "ir/build.h"
#include "ir/library.h"

#include <string.h>

static const char *const reserved_words[] = {"INFINITY",
                                             "MAXFLOAT",
                                             "NAN",
                                             "NULL",
                                             "HUGE_VAL",
                                             "HUGE_VALF",
                                             "bm1",
                                             "bm2",
                                             "bool",
                                             "broadcast",
                                             "collect",
                                             "collect_pe",
                                             "constant",
                                             "distribute",
                                             "distribute_pe",
                                             "event_t",
                                             "false",
                                             "generic",
                                             "get_global_id",
                                             "global",
                                             "half",
                                             "intptr_t",
                                             "kernel",
                                             "kernel_exec",
                                             "local",
                                             "max",
                                             "min",
                                             "pipe",
                                             "private",
                                             "ptrdiff_t",
                                             "read_only",
                                             "read_write",
                                             "sampler_t",
                                             "size_t",
                                             "true",
                                             "uchar",
                                             "uint",
                                             "uintptr_t",
                                             "ulong",
                                             "ushort",
                                             "vec_step",
                                             "write_only",
                                             "halo_comm",
                                             "halo_directions",
                                             "halo_faces_only",
                                             "halo_periods"};

static const char *const reserved_prefixes[] = {
    "__",     "acc2mncl", "ACC2MNCL", "MNCL_",   "ABOVE_", "BELOW_", "BLOCK_", "CELLS_",
    "CHUNK_", "CHAR_",    "CL_",      "CLK_",    "DBL_",   "FLT_",   "INT_",   "LONG_",
    "M_",     "SCHAR_",   "SHRT_",    "UCHAR_",  "UINT_",  "ULONG_", "USHRT_", "as_",
    "cl_",    "image1d",  "image2d",  "image3d", "reduce_"};

static const char *const vector_elements[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                              "long", "ulong", "half",  "float",  "double"};

/* C's functions that OpenCL has under another name. */
static const struct {
  const char *c, *opencl;
} renamed[] = {{"labs", "abs"},       {"llabs", "abs"},    {"lrint", "rint"},
               {"llrint", "rint"},    {"lround", "round"}, {"llround", "round"},
               {"nearbyint", "rint"}, {"scalbn", "ldexp"}};

static bool starts_with(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

static bool is_vector_type(const char *name) {
  for (int e = 0; e < COUNT_OF(vector_elements); e++) {
    const char *width =
        starts_with(name, vector_elements[e]) ? name + strlen(vector_elements[e]) : "";
    if (*width && !width[strspn(width, "0123456789")])
      return true;
  }
  return false;
}

static bool is_reserved(const char *name) {
  for (int w = 0; w < COUNT_OF(reserved_words); w++)
    if (!strcmp(name, reserved_words[w]))
      return true;
  for (int p = 0; p < COUNT_OF(reserved_prefixes); p++)
    if (starts_with(name, reserved_prefixes[p]))
      return true;
  return is_vector_type(name) || is_math_function(&(Function){.name = name});
}

static const char *basic_type_name(TypeKind kind) {
  static const char *const names[] = {[TYPE_BOOL] = "bool",
                                      [TYPE_UNSIGNED_CHAR] = "uchar",
                                      [TYPE_UNSIGNED_SHORT] = "ushort",
                                      [TYPE_UNSIGNED] = "uint",
                                      [TYPE_UNSIGNED_LONG] = "ulong"};
  return (int)kind < COUNT_OF(names) ? names[kind] : NULL;
}

/* OpenCL picks a function's precision from its arguments, and C from its name. */
static const Type *argument_type(const Expr *call, const char *generic, int index) {
  const Type *given = call->call.arguments.items[index]->type;
  if (strstr(generic, "abs") && *generic != 'f')
    return call->type;
  if (index == 1 && (!strcmp(generic, "ldexp") || !strcmp(generic, "scalbn")))
    return basic_type(TYPE_INT);
  if (starts_with(generic, "is") || !strcmp(generic, "signbit"))
    return is_real(given) ? given : basic_type(TYPE_DOUBLE);
  return basic_type(call->call.function->name[strlen(generic)] == 'f' ? TYPE_FLOAT : TYPE_DOUBLE);
}

static const char *math_call_text(Printer *printer, const Expr *expr) {
  Arena *arena = printer_arena(printer);
  const char *generic = expr->kind == EXPR_CALL ? math_generic_name(expr->call.function) : NULL;
  if (!generic)
    return NULL;
  const char *name = generic;
  for (int r = 0; r < COUNT_OF(renamed); r++)
    name = strcmp(renamed[r].c, generic) ? name : renamed[r].opencl;
  Strings arguments = {0};
  for (int a = 0; a < expr->call.arguments.count; a++) {
    Expr *argument = expr->call.arguments.items[a];
    const Type *type = argument_type(expr, generic, a);
    APPEND(arena, arguments, operand_text(printer, new_cast(arena, type, argument), OP_NONE));
  }
  const char *text = format(arena, "%s(%s)", name, join(arena, arguments, ", "));
  bool changes_type = is_integer(expr->type) && (name != generic || !strcmp(name, "abs"));
  return changes_type ? format(arena, "((%s)%s)", declaration_text(printer, expr->type, ""), text)
                      : text;
}

static bool mark_vector_loop(Printer *printer, const Stmt *stmt) {
  if (stmt == ((const MnclFile *)printer_context(printer))->vector_loop)
    print_line(printer, "__vectorised");
  return false;
}

bool is_external_routine(const Function *function) {
  return !function->body && function->routine && !is_math_function(function);
}

static bool declare_external(Printer *printer, const Function *function) {
  MnclFile *file = printer_context(printer);
  if (function->body)
    return false;
  if (is_external_routine(function)) {
    bind_function_name(printer, function, fresh_name(printer, "%s", function->name));
    print_prototype(printer, function, "", "");
    APPEND(printer_arena(printer), file->external_routines, function);
  }
  return true;
}

const Dialect mncl_dialect = {.is_reserved = is_reserved,
                              .basic_type = basic_type_name,
                              .expr = math_call_text,
                              .stmt = mark_vector_loop,
                              .function = declare_external,
                              .constant_storage = "static __constant"};

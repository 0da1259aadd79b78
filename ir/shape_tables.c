/* The fields of every node. Elements and attributes have XcodeML's names where the concept is the
   same. After a change here, raise XML_VERSION and refresh docs/ir.rng. */
#include "ir/shape.h"

#define SLOTS(...) ((const Slot[]){__VA_ARGS__, {0}})
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define VARIANTS(...) .variants = ((const Variant[]){__VA_ARGS__, {0}})
#define SHAPE(element, ...)                                                                        \
  { .name = (element), .size = sizeof(NODE), __VA_ARGS__ }

/* NODE is the struct being described. */
#define SLOT(what, xml_name, member, ...)                                                          \
  { .kind = SLOT_##what, .name = (xml_name), .offset = offsetof(NODE, member), __VA_ARGS__ }
#define OPTIONAL .is_optional = true
#define AT SLOT(POSITION, NULL, at)
#define REFERENCE(name, member, of, ...) SLOT(REFERENCE, name, member, &of##_shape, __VA_ARGS__)
#define CHILD(name, member, of, ...) SLOT(CHILD, name, member, &of##_shape, __VA_ARGS__)
#define CHILDREN(name, member, of) CHILD(name, member, of, .is_list = true)
#define STRUCT(name, member, of, ...) SLOT(EMBEDDED, name, member, &of##_shape, __VA_ARGS__)
#define STRUCTS(name, member, of) STRUCT(name, member, of, .is_list = true)

/* A list's element that is only a pointer. */
#define POINTER_SHAPE(element, ...)                                                                \
  { .name = (element), .size = sizeof(void *), .slots = SLOTS({__VA_ARGS__}) }
static const Shape flag_shape = POINTER_SHAPE("flag", .kind = SLOT_TEXT);
static const Shape symbol_use_shape =
    POINTER_SHAPE("symbolRef", SLOT_REFERENCE, "ref", .shape = &symbol_shape);
static const Shape function_use_shape =
    POINTER_SHAPE("functionRef", SLOT_REFERENCE, "ref", .shape = &function_shape);
static const Shape kernel_use_shape =
    POINTER_SHAPE("kernelRef", SLOT_REFERENCE, "ref", .shape = &kernel_shape);

const Shape *const shared_shapes[] = {&directive_shape, &kernel_shape, &function_shape,
                                      &symbol_shape,    &type_shape,   NULL};

// clang-format off
const char *const basic_type_ids[] = {
    "void", "bool", "signed_char", "unsigned_char", "short", "unsigned_short", "int", "unsigned",
    "long", "unsigned_long", "float", "double", "long_double", "float_complex", "double_complex",
    "long_double_complex", NULL};

static const char *const operators[] = {
    "none", "plus", "minus", "mul", "div", "mod", "Lshift", "Rshift", "bitAnd", "bitOr", "bitXor",
    "logAnd", "logOr", "logEQ", "logNEQ", "logLT", "logLE", "logGT", "logGE", "comma", "min", "max",
    "unaryMinus", "logNot", "bitNot", "addrOf", "realPart", "imagPart", "preIncr", "preDecr",
    "postIncr", "postDecr", "pick", NULL};
_Static_assert(COUNT_OF(basic_type_ids) == TYPE_POINTER + 1, "one for each basic type");
_Static_assert(COUNT_OF(operators) == OP_PICK + 2, "one for each operator");

#define NODE Position
const Shape position_shape = SHAPE("position", SLOTS(
    SLOT(STRING, "file", file, OPTIONAL), SLOT(INT, "lineno", line), SLOT(INT, "column", column)));
#undef NODE

#define NODE Field
static const Shape field_shape = SHAPE("member", SLOTS(
    SLOT(STRING, "name", name), REFERENCE("type", type, type), SLOT(LONG, "offset", offset),
    SLOT(INT, "bit_offset", bit_offset), SLOT(INT, "bit_field", bit_width)));
#undef NODE

#define NODE Type
static const Slot record_slots[] = {
    SLOT(STRING, "name", record.name), SLOT(LONG, "size", record.size),
    SLOT(LONG, "alignment", record.alignment), STRUCTS(NULL, record.fields, field), {0}};
const Shape type_shape = SHAPE("type", .table = "typeTable", VARIANTS(
    {"pointerType", TYPE_POINTER, .slots = SLOTS(REFERENCE("ref", pointee, type))},
    {"arrayType", TYPE_ARRAY, .slots = SLOTS(
        REFERENCE("element_type", array.element, type),
        CHILD("arraySize", array.length, expr, OPTIONAL))},
    {"structType", TYPE_STRUCT, .slots = record_slots},
    {"unionType", TYPE_UNION, .slots = record_slots}));
#undef NODE

#define NODE Symbol
const Shape symbol_shape = SHAPE("id", SLOTS(
    SLOT(STRING, "name", name), REFERENCE("type", type, type),
    SLOT(ENUM, "sclass", storage, WORDS("local", "host", "global")), AT,
    SLOT(STRING, "host_text", host_text, OPTIONAL), SLOT(BOOL, "is_host_value", is_host_value),
    SLOT(BOOL, "read_by_host", read_by_host), CHILD("value", constant, expr, OPTIONAL),
    CHILD("declaredLength", declared_length, expr, OPTIONAL),
    CHILDREN("origins", origins, expr)),
    .table = "symbols", .is_named = true);
#undef NODE

#define NODE Expr
static const Slot literal[] = {SLOT(STRING, "value", spelling), {0}};
static const Slot one_operand[] = {CHILD(NULL, unary.operand, expr), {0}};
static const Slot two_operands[] = {
    CHILD(NULL, binary.left, expr), CHILD(NULL, binary.right, expr), {0}};
#define UNARY(name, op) {name "Expr", EXPR_UNARY, OP_##op, one_operand}
#define BINARY(name, op) {name "Expr", EXPR_BINARY, OP_##op, two_operands}
#define ASSIGNABLE(name, assigning_name, op) \
    BINARY(name, op), {"asg" assigning_name "Expr", EXPR_ASSIGN, OP_##op, two_operands}
const Shape expr_shape = SHAPE("expression", SLOTS(REFERENCE("type", type, type), AT), VARIANTS(
    {"intConstant", EXPR_INTEGER, .slots = SLOTS(SLOT(LONG, "value", integer))},
    {"Var", EXPR_VARIABLE, .slots = SLOTS(REFERENCE("ref", variable, symbol))},
    {"arrayRef", EXPR_INDEX, .slots = SLOTS(
        CHILD(NULL, index.base, expr), CHILD(NULL, index.subscript, expr))},
    {"floatConstant", EXPR_FLOAT, .slots = literal},
    {"stringConstant", EXPR_STRING, .slots = literal},
    {"assignExpr", EXPR_ASSIGN, OP_NONE, two_operands},
    ASSIGNABLE("plus", "Plus", ADD), ASSIGNABLE("minus", "Minus", SUBTRACT),
    ASSIGNABLE("mul", "Mul", MULTIPLY), ASSIGNABLE("div", "Div", DIVIDE),
    ASSIGNABLE("mod", "Mod", REMAINDER), ASSIGNABLE("Lshift", "Lshift", SHIFT_LEFT),
    ASSIGNABLE("Rshift", "Rshift", SHIFT_RIGHT), ASSIGNABLE("bitAnd", "BitAnd", BIT_AND),
    ASSIGNABLE("bitOr", "BitOr", BIT_OR), ASSIGNABLE("bitXor", "BitXor", BIT_XOR),
    BINARY("logAnd", AND), BINARY("logOr", OR), BINARY("logEQ", EQUAL), BINARY("logNEQ", NOT_EQUAL),
    BINARY("logLT", LESS), BINARY("logLE", LESS_EQUAL), BINARY("logGT", GREATER),
    BINARY("logGE", GREATER_EQUAL), BINARY("comma", COMMA), BINARY("min", MIN), BINARY("max", MAX),
    UNARY("unaryMinus", NEGATE), UNARY("logNot", NOT), UNARY("bitNot", COMPLEMENT),
    UNARY("addrOf", ADDRESS), UNARY("realPart", REAL), UNARY("imagPart", IMAGINARY),
    UNARY("preIncr", PRE_INCREMENT), UNARY("preDecr", PRE_DECREMENT),
    UNARY("postIncr", POST_INCREMENT), UNARY("postDecr", POST_DECREMENT),
    {"condExpr", EXPR_CONDITIONAL, .slots = SLOTS(
        CHILD(NULL, conditional.condition, expr), CHILD(NULL, conditional.then, expr),
        CHILD(NULL, conditional.otherwise, expr))},
    {"castExpr", EXPR_CAST, .slots = one_operand},
    {"functionCall", EXPR_CALL, .slots = SLOTS(
        REFERENCE("function", call.function, function),
        CHILDREN("arguments", call.arguments, expr))},
    {"memberRef", EXPR_MEMBER, .slots = SLOTS(
        SLOT(INT, "member", member.field), CHILD(NULL, member.base, expr))},
    {"compoundValue", EXPR_AGGREGATE, .slots = SLOTS(CHILDREN(NULL, elements, expr))},
    {"fetchExpr", EXPR_FETCH, .slots = one_operand},
    {"operandRef", EXPR_ACCESS, .slots = SLOTS(
        SLOT(INT, "operand", access.operand), CHILDREN(NULL, access.subscripts, expr))}));
#undef NODE

#define NODE Range
const Shape range_shape = SHAPE("indexRange", SLOTS(
    REFERENCE("counter", counter, symbol), SLOT(BOOL, "descending", descending),
    SLOT(BOOL, "declares", declares), CHILD("lowerBound", first, expr),
    CHILD("upperBound", last, expr), CHILD("step", step, expr),
    CHILD("least", least, expr, OPTIONAL), CHILD("greatest", greatest, expr, OPTIONAL)));
#undef NODE

#define NODE Stmt
static const Slot optional_value[] = {CHILD(NULL, expr, expr, OPTIONAL), {0}};
static const Slot label_name[] = {SLOT(STRING, "name", label), {0}};
static const Slot condition_and_body[] = {
    CHILD("condition", repeat.condition, expr), CHILD("body", repeat.body, stmt), {0}};
const Shape stmt_shape = SHAPE("statement", SLOTS(AT), VARIANTS(
    {"exprStatement", STMT_EXPR, .slots = SLOTS(CHILD(NULL, expr, expr))},
    {"varDecl", STMT_DECLARE, .slots = SLOTS(
        REFERENCE("ref", declare.symbol, symbol), CHILD("value", declare.initial, expr, OPTIONAL))},
    {"compoundStatement", STMT_BLOCK, .slots = SLOTS(CHILDREN(NULL, block, stmt))},
    {"ifStatement", STMT_IF, .slots = SLOTS(
        CHILD("condition", branch.condition, expr), CHILD("then", branch.then, stmt),
        CHILD("else", branch.otherwise, stmt, OPTIONAL))},
    {"countedLoop", STMT_LOOP, .slots = SLOTS(
        STRUCT(NULL, loop.range, range), CHILD("body", loop.body, stmt))},
    {"forStatement", STMT_FOR, .slots = SLOTS(
        CHILDREN("init", repeat.start, stmt), CHILD("condition", repeat.condition, expr, OPTIONAL),
        CHILD("iter", repeat.advance, expr, OPTIONAL), CHILD("body", repeat.body, stmt))},
    {"doStatement", STMT_DO, .slots = condition_and_body},
    {"switchStatement", STMT_SWITCH, .slots = condition_and_body},
    {"caseLabel", STMT_CASE, .slots = optional_value},
    {"breakStatement", STMT_BREAK, .slots = NULL},
    {"continueStatement", STMT_CONTINUE, .slots = NULL},
    {"returnStatement", STMT_RETURN, .slots = optional_value},
    {"gotoStatement", STMT_GOTO, .slots = label_name},
    {"statementLabel", STMT_LABEL, .slots = label_name},
    {"ACCPragma", STMT_DIRECTIVE, .slots = SLOTS(
        REFERENCE("directive", directed.directive, directive),
        CHILD(NULL, directed.body, stmt, OPTIONAL))},
    {"launchStatement", STMT_LAUNCH, .slots = SLOTS(REFERENCE("kernel", kernel, kernel))}));
#undef NODE

#define NODE Function
const Shape function_shape = SHAPE("functionDefinition", SLOTS(
    SLOT(STRING, "name", name), REFERENCE("return_type", result, type), AT,
    SLOT(BOOL, "is_variadic", is_variadic), SLOT(BOOL, "is_exported", is_exported),
    REFERENCE("routine", routine, directive, OPTIONAL), STRUCTS("params", parameters, symbol_use),
    CHILD("body", body, stmt, OPTIONAL)),
    .table = "globalDeclarations", .is_named = true);
#undef NODE

#define NODE Argument
static const Shape argument_shape = SHAPE("argument", SLOTS(
    SLOT(STRING, "text", text, OPTIONAL), CHILD(NULL, expr, expr, OPTIONAL)));
#undef NODE

#define NODE Section
static const Shape section_shape = SHAPE("section", SLOTS(
    STRUCT("lowerBound", lower, argument, OPTIONAL), STRUCT("length", length, argument, OPTIONAL)));
#undef NODE

#define NODE Width
static const Shape width_shape = SHAPE("width", SLOTS(
    SLOT(BOOL, "is_periodic", is_periodic), STRUCT("below", below, argument, OPTIONAL),
    STRUCT("above", above, argument, OPTIONAL)));
#undef NODE

#define NODE Item
const Shape item_shape = SHAPE("item", SLOTS(
    REFERENCE("type", type, type, OPTIONAL), AT, STRUCT("designator", designator, argument),
    STRUCTS("sections", sections, section), STRUCTS("parts", parts, argument),
    STRUCTS("widths", widths, width)));
#undef NODE

#define NODE Clause
const Shape clause_shape = SHAPE("clause", SLOTS(
    SLOT(ENUM, "kind", kind, WORDS(
        "copy", "copyin", "copyout", "create", "no_create", "present", "delete", "attach", "detach",
        "deviceptr", "device_resident", "link", "update_self", "update_device", "use_device",
        "private", "firstprivate", "reduction", "default_none", "default_present", "if", "self",
        "if_present", "finalize", "async", "wait", "num_gangs", "num_workers", "vector_length",
        "gang", "worker", "vector", "seq", "independent", "auto", "collapse", "tile", "read",
        "write", "update", "capture", "bind", "nohost", "device_type", "device_num",
        "default_async", "subject", "division", "shadow", "orthogonal")),
    AT, SLOT(FLAGS, "modifiers", modifiers, WORDS("zero", "readonly", "force", "implicit")),
    SLOT(ENUM, "operator", op, .words = operators, OPTIONAL),
    SLOT(STRING, "layer", layer, OPTIONAL), STRUCTS("arguments", arguments, argument),
    STRUCTS(NULL, items, item)));
#undef NODE

#define NODE Directive
const Shape directive_shape = SHAPE("directive", SLOTS(
    SLOT(ENUM, "kind", kind, WORDS(
        "parallel", "kernels", "serial", "loop", "data", "enter_data", "exit_data", "host_data",
        "update", "wait", "atomic", "cache", "declare", "routine", "init", "shutdown", "set",
        "reflect")),
    AT, SLOT(STRING, "text", text, OPTIONAL), STRUCTS(NULL, clauses, clause)),
    .table = "directives");
#undef NODE

#define NODE Axis
static const Shape axis_shape = SHAPE("axis", SLOTS(
    AT, SLOT(BOOL, "is_pinned", is_pinned), STRUCT(NULL, range, range)));
#undef NODE

#define NODE Dimension
static const Shape dimension_shape = SHAPE("dimension", SLOTS(
    SLOT(ENUM, "kind", kind, WORDS("follows", "whole", "irregular")), SLOT(INT, "axis", axis),
    CHILD("stride", stride, expr), CHILD("extent", extent, expr, OPTIONAL),
    CHILD("lowerBound", lower, expr, OPTIONAL), CHILD("upperBound", upper, expr, OPTIONAL),
    CHILD("shift", shift, expr, OPTIONAL), CHILD("below", below, expr, OPTIONAL),
    CHILD("above", above, expr, OPTIONAL), CHILD("period", period, expr, OPTIONAL)));
#undef NODE

#define NODE Operand
static const Shape operand_shape = SHAPE("operand", SLOTS(
    REFERENCE("pointer", pointer, symbol), REFERENCE("element_type", element, type),
    SLOT(FLAGS, "flags", flags, WORDS(
        "read", "written", "owned", "covered", "diagonal", "atomic", "snapshot")),
    STRUCTS(NULL, dimensions, dimension)));
#undef NODE

#define NODE Result
const Shape result_shape = SHAPE("result", SLOTS(
    REFERENCE("ref", symbol, symbol), SLOT(ENUM, "operator", op, .words = operators)));
#undef NODE

#define NODE Kernel
const Shape kernel_shape = SHAPE("kernel", SLOTS(
    SLOT(STRING, "name", name), AT,
    SLOT(FLAGS, "needs", needs, WORDS(
        "pointers", "host_call", "external_routine", "divergence", "atomics", "order",
        "variable_arrays", "long_double", "complex")),
    SLOT(BOOL, "is_speculative", is_speculative),
    SLOT(STRING, "fallback_reason", fallback_reason, OPTIONAL), STRUCTS("axes", axes, axis),
    STRUCTS("params", parameters, symbol_use), STRUCTS("results", results, result),
    STRUCTS("operands", operands, operand), CHILD("assumption", assumption, expr, OPTIONAL),
    CHILD("body", body, stmt), CHILD("localBody", local_body, stmt, OPTIONAL)),
    .table = "kernels", .is_named = true);
#undef NODE

#define NODE Region
const Shape region_shape = SHAPE("region", SLOTS(
    SLOT(STRING, "function", function), REFERENCE("directive", directive, directive),
    STRUCTS("captures", captures, symbol_use), STRUCTS("launches", kernels, kernel_use),
    CHILD("body", body, stmt)));
#undef NODE

#define NODE Piece
static const Slot host_directive[] = {REFERENCE("directive", directive, directive), {0}};
const Shape piece_shape = SHAPE("piece", SLOTS(
    AT, SLOT(STRING, "function", function, OPTIONAL)), VARIANTS(
    {"text", PIECE_TEXT, .slots = SLOTS(SLOT(TEXT, NULL, text))},
    {"standalone", PIECE_DIRECTIVE, .slots = host_directive},
    {"begin", PIECE_BEGIN, .slots = host_directive},
    {"end", PIECE_END, .slots = SLOTS(REFERENCE("directive", directive, directive, OPTIONAL))},
    {"compute", PIECE_REGION, .slots = SLOTS(CHILD(NULL, region, region))}));
#undef NODE

#define NODE Remark
static const Shape remark_shape = SHAPE("remark", SLOTS(AT, SLOT(TEXT, NULL, text)));
#undef NODE

#define NODE FixedSize
static const Shape size_shape = SHAPE("size", SLOTS(
    SLOT(STRING, "name", name), SLOT(LONG, "value", value)));
#undef NODE

#define NODE Document
const Shape document_shape = SHAPE("acc2mnclProgram", SLOTS(
    SLOT(INT, "version", version), SLOT(ENUM, "language", unit.language, WORDS("C", "Fortran")),
    SLOT(STRING, "source", unit.source), SLOT(STRING, "stem", unit.stem),
    SLOT(STRING, "tag", unit.tag), SLOT(MACHINE, "target", unit.machine),
    SLOT(BOOL, "require_offload", unit.require_offload),
    SLOT(BOOL, "spans_nodes", unit.spans_nodes),
    SLOT(BOOL, "checks", unit.checks),
    SLOT(STRING, "last_pass", unit.last_pass, OPTIONAL), STRUCTS("flags", flags, flag),
    STRUCTS("sizes", unit.fixed_sizes, size), STRUCTS("remarks", unit.remarks, remark),
    STRUCTS("functions", unit.functions, function_use), STRUCTS("pieces", unit.pieces, piece)));
#undef NODE
// clang-format on

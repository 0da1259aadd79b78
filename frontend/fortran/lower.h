/* Lowering regions to the IR, which is C's.

   Every expression becomes a Value: one IR expression for an element, in terms of placeholders for
   its position. Subscripts, sections, argument association and `transpose` only substitute for the
   placeholders, and an array assignment wraps loops around the result. So column-major order and
   lower bounds end here, and subscripts stay affine. Routines are inlined, with each dummy argument
   bound to its actual's Value. Expressions are shared freely until the finished body is copied. */
#ifndef FRONTEND_FORTRAN_LOWER_H
#define FRONTEND_FORTRAN_LOWER_H

#include "frontend/fortran/modules.h"
#include "ir/build.h"
#include "ir/walk.h"

typedef struct Value Value;
struct Value {
  const Type *type; /* of an element. Logical types are the unsigned ones. */
  Entity *derived;  /* the derived type, if it has one */
  int rank;
  Expr *element;          /* at the position that the placeholders give, counting from 0 */
  Expr *extent[MAX_RANK]; /* in Fortran's order; may be negative; NULL for `*` */
  Expr *lower[MAX_RANK];  /* NULL stands for 1 */
  bool is_variable, is_contiguous;
  bool is_polymorphic;
  Expr *presence; /* of an optional dummy argument */
  Expr *holder;   /* the pointer in a record through which a component is reached */

  /* Where the host can name the same data throughout the region. */
  const char *host_text;
  const Entity *host_entity; /* what the last name in `host_text` is */
  const Entity *host_root;   /* and the first */
  Symbol *host_symbol;       /* if the whole of this value is one symbol */
};
typedef LIST(Value *) Values;

typedef struct {
  const Entity *entity;
  Value *value;
} Binding;

/* One execution of a routine, a block, an associate construct or a loop with its own counter. */
typedef struct Frame Frame;
struct Frame {
  Frame *outer;
  const Scope *scope; /* whose variables are declared when first used, or NULL */
  Stmts declarations;
  LIST(Binding) bindings;
};

/* The region's own statements, or those of one inlined call. */
typedef struct Body Body;
struct Body {
  Body *caller;
  const Procedure *routine;
  Actions actions;
  int serial; /* keeps its labels apart from those of other bodies */
};

/* A construct that `exit` or `cycle` may name. */
typedef struct Target Target;
struct Target {
  Target *outer;
  const Action *action;
  const char *exit_label, *cycle_label; /* NULL until a jump needs one */
};

/* A pointer assignment in a region. */
typedef struct {
  const Entity *pointer;
  Position at;
} Association;

/* What the regions of a file share. */
typedef struct {
  Unit *unit;
  Library library;
  int integer_kind, real_kind, double_kind;
  Symbol *placeholders[MAX_RANK];
  Entities derived_types;
  Values host_values;
  Symbols aliased; /* pointers, and what they may point to */
} FileState;

typedef struct {
  Attempt attempt;
  Arena *arena;
  FileState *file;
  const Statement *statement; /* the directive */
  Scope *host_scope, *scope;
  DirectiveKind construct;
  Position at; /* of the statement or the expression in hand */
  Stmts *output;
  Frame *frame;
  Body *body;
  Target *target;
  int loop_depth, directive_depth, serials;
  Values used;              /* the host's variables that the region names */
  Symbols trusted;          /* the host's scalars that lowering has taken to stay as they are */
  Symbols assigned;         /* and those that an earlier try has shown not to */
  Values must_be_allocated; /* left sides that the serial program would allocate */
  LIST(Association) associations;
  bool keeps_paths; /* components stay members of their records, as data clauses need */
} Lowering;

#define REFUSE(lowering, ...) refuse(&(lowering)->attempt, (lowering)->at, __VA_ARGS__)

/* types.c */
const Type *kind_type(Lowering *lowering, BaseType base, int kind);
const Type *default_type(Lowering *lowering, BaseType base);
const char *base_name(BaseType base);
BaseType base_of(const Type *type);
int kind_of(const Type *type);
/* A scalar of the entity's type, with no element yet. Types that the IR lacks are opaque records.
 */
Value *typed_value(Lowering *lowering, const Entity *entity);
/* The type that a derived type extends, or NULL. */
Entity *parent_type(Lowering *lowering, const Entity *type);
bool is_opaque(const Value *value);
bool is_indirect(const Entity *entity);
/* Where a descriptor's parts lie, after the field of its address. */
enum { DESCRIPTOR_SPAN = 2, DESCRIPTOR_BOUNDS = 3 };
bool constant_bound(const char *dumped, long *value);

/* values.c */
Expr *integer(Lowering *lowering, long value);
Expr *add(Lowering *lowering, Expr *left, Expr *right);
Expr *subtract(Lowering *lowering, Expr *left, Expr *right);
Expr *multiply(Lowering *lowering, Expr *left, Expr *right);
Expr *binary(Lowering *lowering, Operator op, Expr *left, Expr *right);
/* Of first, first + step, ... up to last; negative counts stand for 0. */
Expr *trip_count(Lowering *lowering, Expr *first, Expr *last, Expr *step);
Expr *lower_bound(Lowering *lowering, const Value *array, int dimension);
Expr *upper_bound(Lowering *lowering, const Value *array, int dimension);
Expr *placeholder(Lowering *lowering, int dimension);
bool has_placeholder(Lowering *lowering, const Expr *expr);
/* With positions[d] in place of each placeholder d. */
Expr *element_at(Lowering *lowering, const Value *value, Expr *const *positions);
/* An expression, rather than a variable, of the same shape and type. */
Value *with_element(Lowering *lowering, const Value *shape, Expr *element);
Value *scalar(Lowering *lowering, const Type *type, Expr *expr);
Value *scalar_at(Lowering *lowering, const Value *value, Expr *const *positions);
Value *convert(Lowering *lowering, Value *value, const Type *type);
/* Makes `value` stand for all of `storage`, whose dimensions are its own in reverse. */
void place_value(Lowering *lowering, Value *value, Expr *storage);
/* Tells the symbol that holds the array its lower bounds, which messages add back. */
void note_origins(Lowering *lowering, const Value *array);
Symbol *root_symbol(const Expr *expr);
/* What this node assigns or takes the address of, or NULL. */
const Expr *changed_object(const Expr *expr);

void emit(Lowering *lowering, Stmt *stmt);
void emit_assignment(Lowering *lowering, Expr *target, Expr *value);
/* Output goes to `inner` until end_output, which returns it as a block. */
Stmts *begin_output(Lowering *lowering, Stmts *inner);
Stmt *end_output(Lowering *lowering, Stmts *outer);
Expr *temporary(Lowering *lowering, const char *name, const Type *type, Expr *initial);
/* The extent in the form that an array type needs. */
Expr *array_length(Lowering *lowering, const char *name, Expr *extent);
/* An uninitialised variable of the same shape and type. */
Value *temporary_like(Lowering *lowering, const char *name, const Value *shape);
/* The expression, or a temporary if it is too large to be written twice. */
Expr *reusable(Lowering *lowering, Expr *expr);
/* Later assignments do not change what the result, or for a variable its address, comes to. */
Expr *frozen(Lowering *lowering, Expr *expr);
Value *frozen_variable(Lowering *lowering, const Value *variable);

/* arrays.c */
typedef struct {
  const Value *shape;
  Expr *counters[MAX_RANK];
  Stmts body, *outer;
  bool is_sequential;
  Expr *accumulator; /* a variable that the nest reduces with `op`, or NULL */
  Operator op;
} Nest;
/* What is emitted between these two runs for each position of the shape. */
void open_nest(Lowering *lowering, Nest *nest, const Value *shape);
void close_nest(Lowering *lowering, Nest *nest);
Stmt *as_independent(Lowering *lowering, Stmt *loops, int depth);
/* Applies `function` to each position of the arguments, of which some may be NULL. */
typedef Value *(*ScalarFunction)(Lowering *lowering, Values arguments, const void *context);
Value *map_elements(Lowering *lowering, Values arguments, ScalarFunction function,
                    const void *context);
Value *materialise(Lowering *lowering, const char *name, const Value *value);
/* The mask may be NULL. */
void assign(Lowering *lowering, const Value *target, Value *value, Value *mask);
/* The same elements in array order, in another shape. */
Value *reshaped(Lowering *lowering, const Value *source, const Value *shape);
Expr *element_count(Lowering *lowering, const Value *value);
Value *lower_array_constructor(Lowering *lowering, const Node *node);

/* variables.c */
Entity *resolve_name(Lowering *lowering, const char *name);
bool names_data(Lowering *lowering, const Entity *entity);
Value *entity_value(Lowering *lowering, Entity *entity);
void open_frame(Lowering *lowering, Frame *frame, const Scope *scope);
/* Emits a block of the frame's declarations and then `body`. */
void close_frame(Lowering *lowering, Stmt *body);
void bind_entity(Lowering *lowering, const Entity *entity, Value *value);
/* The entity's type and declared bounds, evaluated now. */
Value *declared_shape(Lowering *lowering, const Entity *entity);
Value *declare_local(Lowering *lowering, const Entity *entity);

/* host_variables.c */
Value *host_variable(Lowering *lowering, Entity *entity);
Value *host_component(Lowering *lowering, const Value *record, const Entity *component);
/* How the host spells a subscript that the region does not change, or NULL. */
const char *invariant_text(Lowering *lowering, const Expr *expr);
/* A logical expression that the host evaluates before the region. */
Expr *host_truth(Lowering *lowering, const char *name, const char *condition);
/* The host's answer to `present`, `allocated` or `associated`. */
Expr *host_inquiry(Lowering *lowering, const Value *value, const char *question);

/* text.c */
bool is_text(const Value *value);
/* `host_text` is NULL for text that the host cannot name. */
Value *text_value(Lowering *lowering, const char *host_text);
/* An element of an array of texts, or a substring. */
Value *select_text(Lowering *lowering, const Value *text, Nodes subscripts);
/* NULL if the name is none of its functions. */
Value *lower_text_intrinsic(Lowering *lowering, const char *name, Nodes arguments);
Expr *compare_texts(Lowering *lowering, const char *relation, const Value *left,
                    const Value *right);

/* designators.c */
Value *select_elements(Lowering *lowering, const Value *array, Nodes subscripts);
/* `subscripts` are those that follow the component's name, or NULL. */
Value *select_component(Lowering *lowering, const Value *record, const char *name,
                        const Nodes *subscripts);
bool has_component(Lowering *lowering, const Value *record, const char *name);
Value *lower_structure(Lowering *lowering, Entity *type, Nodes arguments, bool is_dumped);

/* expressions.c */
/* `lower_any` also accepts data of types that only data clauses can take. */
Value *lower_any(Lowering *lowering, const Node *node);
Value *lower_value_or_text(Lowering *lowering, const Node *node);
Value *lower_value(Lowering *lowering, const Node *node);
Expr *lower_scalar(Lowering *lowering, const Node *node);
long lower_constant(Lowering *lowering, const Node *node);
Value *lower_dumped(Lowering *lowering, const char *text, Scope *scope);
Expr *real_constant(Lowering *lowering, const Type *type, const char *digits);
Expr *complex_of(Lowering *lowering, const Type *type, Expr *real, Expr *imaginary);
/* `name` is for double precision; the call takes the suffix that suits the first argument. */
Expr *call_math(Lowering *lowering, const char *name, Expr *first, Expr *second);
Expr *call_function(Lowering *lowering, const char *name, const Type *result, Exprs arguments);

/* intrinsics.c, array_intrinsics.c and inquiries.c: NULL if the name is none of theirs. */
Value *lower_elemental_intrinsic(Lowering *lowering, const char *name, Nodes arguments);
Value *lower_array_intrinsic(Lowering *lowering, const char *name, Nodes arguments);
Value *lower_inquiry(Lowering *lowering, const char *name, Nodes arguments);
/* Whether the name is one of these, which spaces separate. */
bool lists_name(const char *names, const char *name);
/* The `dim` argument, counting from 0. */
int dimension_argument(Lowering *lowering, const Value *dim, int rank);
Expr *largest_value(Lowering *lowering, const Type *type);

/* calls.c */
/* In the order of `formals`, which spaces separate, with NULL for those left out. */
Nodes match_arguments(Lowering *lowering, const char *formals, Nodes arguments);
Values lower_arguments(Lowering *lowering, Nodes arguments);
/* A function's value, or NULL after a subroutine. */
Value *lower_call(Lowering *lowering, const Node *callee, Nodes arguments);
Value *lower_bound_call(Lowering *lowering, Value *object, const char *name, Nodes arguments);
/* Calls the user's procedure for an operator or `=`. False if none fits. */
bool call_operator(Lowering *lowering, const char *name, Values operands, Value **result);

/* inline.c */
Value *inline_routine(Lowering *lowering, const Procedure *routine, Values actuals);
Value *inline_statement_function(Lowering *lowering, const Entity *function, Values actuals);
Expr *first_address(Lowering *lowering, const Value *variable);
/* The storage from `actual` on, seen with the bounds of `shape`. */
Value *associate_sequence(Lowering *lowering, const char *name, Value *actual, const Value *shape);
/* The entity as a routine's own scope has it, with its formals. */
Entity *own_entity(const Procedure *routine);

/* lower_action.c */
void lower_actions(Lowering *lowering, Actions actions);
Stmt *lower_block(Lowering *lowering, Actions actions);
_Noreturn void refuse_association(Lowering *lowering, Position at);
/* Emits the label if a jump has asked for it. */
void emit_label(Lowering *lowering, const char *label);

/* region_body.c */
Stmt *lower_region_body(Lowering *lowering);

/* loops.c */
/* The directive may be NULL. */
void lower_loop(Lowering *lowering, const Action *loop, Directive *directive);
void lower_forall(Lowering *lowering, const Action *forall);

/* clauses.c */
/* A copy with expressions and types, or NULL for a loop in a routine that must run in order. */
Directive *lower_directive(Lowering *lowering, const Directive *directive);
/* Once the region's body is known: adds clauses for data that passes cannot know to be mapped. */
void complete_clauses(Lowering *lowering, Region *region);
Item item_for(Lowering *lowering, Symbol *symbol);
void add_clause(Lowering *lowering, Directive *directive, ClauseKind kind, Item item);

#endif

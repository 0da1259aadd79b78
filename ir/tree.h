/* Types, expressions and statements. They mean what they mean in C, whatever the source language:
   arrays are row-major and start at 0, and C's implicit conversions have no node. Types and
   symbols are shared; an expression or statement has one parent. */
#ifndef IR_TREE_H
#define IR_TREE_H

#include "ir/diagnostics.h"

typedef struct Type Type;
typedef struct Symbol Symbol;
typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Function Function;
typedef struct Directive Directive;
typedef struct Kernel Kernel;

typedef LIST(Symbol *) Symbols;
typedef LIST(Expr *) Exprs;
typedef LIST(Stmt *) Stmts;

/* Arithmetic kinds are in order of conversion rank. Enumerations are their integer type. */
typedef enum {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_SIGNED_CHAR, /* plain char is whichever of the two it is on the host */
  TYPE_UNSIGNED_CHAR,
  TYPE_SHORT,
  TYPE_UNSIGNED_SHORT,
  TYPE_INT,
  TYPE_UNSIGNED,
  TYPE_LONG, /* 64 bits, as is long long */
  TYPE_UNSIGNED_LONG,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_LONG_DOUBLE,
  TYPE_FLOAT_COMPLEX,
  TYPE_DOUBLE_COMPLEX,
  TYPE_LONG_DOUBLE_COMPLEX,
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_UNION,
} TypeKind;

typedef struct {
  const char *name; /* front ends name anonymous members */
  const Type *type;
  long offset;               /* in bytes, on the host */
  int bit_offset, bit_width; /* 0 unless a bit-field */
} Field;

struct Type {
  TypeKind kind;
  union {
    const Type *pointee;
    struct {
      const Type *element;
      Expr *length; /* a constant, a variable that nothing assigns again, or NULL if unknown */
    } array;
    struct {
      const char *name; /* the tag, the typedef's name, or a made-up one; need not be unique */
      LIST(Field) fields;
      long size, alignment; /* 0 while incomplete */
    } record;
  };
};

typedef enum {
  STORAGE_LOCAL,  /* declared in a region or a routine */
  STORAGE_HOST,   /* a variable or parameter of the host function around a region */
  STORAGE_GLOBAL, /* static storage */
} Storage;

/* One per declaration in the unit, so that identity tells variables apart. */
struct Symbol {
  const char *name;
  const Type *type; /* a parameter declared `a[n][m]` is a pointer to rows, as in C */
  Position at;
  Storage storage;
  /* How host code spells the variable, where that is not `name`. */
  const char *host_text;
  /* `host_text` is an integer expression rather than a variable: a run-time extent, say. */
  bool is_host_value;
  /* Host code, outside compute regions, may read a value that a region left in it. */
  bool read_by_host;
  /* A constant initialiser, given only if nothing can change the variable afterwards. */
  Expr *constant;
  /* The n of a parameter declared `a[n][m]`, in the form of an array's length. */
  Expr *declared_length;
  /* For messages: a Fortran array's lower bounds, in its own order. Missing ones are 1. */
  Exprs origins;
};

typedef enum {
  OP_NONE, /* in an assignment: plain `=` */
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_BIT_AND,
  OP_BIT_OR,
  OP_BIT_XOR,
  OP_AND,
  OP_OR,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_LESS,
  OP_LESS_EQUAL,
  OP_GREATER,
  OP_GREATER_EQUAL,
  OP_COMMA,
  OP_MIN, /* these two may evaluate an operand twice */
  OP_MAX,
  OP_NEGATE,
  OP_NOT,
  OP_COMPLEMENT,
  OP_ADDRESS,
  OP_REAL,
  OP_IMAGINARY,
  OP_PRE_INCREMENT,
  OP_PRE_DECREMENT,
  OP_POST_INCREMENT,
  OP_POST_DECREMENT,
  /* Only in a kernel's results: at most one distinct value is stored, the rest stay zero. */
  OP_PICK,
} Operator;

typedef enum {
  EXPR_INTEGER,
  EXPR_FLOAT,
  EXPR_STRING,
  EXPR_VARIABLE,
  EXPR_UNARY,
  EXPR_BINARY,
  EXPR_ASSIGN,
  EXPR_CONDITIONAL,
  EXPR_CAST,
  EXPR_CALL,
  EXPR_INDEX,     /* `*p` is `p[0]` */
  EXPR_MEMBER,    /* `p->x` is `p[0].x` */
  EXPR_AGGREGATE, /* an initialiser list or a compound literal */
  EXPR_FETCH,     /* in a region's control code: the device's value of the lvalue `operand` */
  EXPR_ACCESS,    /* in a kernel's local body: an element of an operand */
} ExprKind;

struct Expr {
  ExprKind kind;
  const Type *type;
  Position at;
  union {
    long integer;
    const char *spelling; /* a float or string literal as C writes it, suffix or quotes included */
    Symbol *variable;
    struct {
      Operator op;
      Expr *operand;
    } unary; /* also EXPR_CAST and EXPR_FETCH, with OP_NONE */
    struct {
      Operator op;
      Expr *left, *right;
    } binary; /* also EXPR_ASSIGN */
    struct {
      Expr *condition, *then, *otherwise;
    } conditional;
    struct {
      Function *function;
      Exprs arguments;
    } call;
    struct {
      Expr *base, *subscript;
    } index;
    struct {
      Expr *base;
      int field;
    } member;
    Exprs elements; /* in order, with no designators; missing ones at the end are zero */
    struct {
      int operand;
      /* One per dimension: the offset from the iteration's own cell if the dimension follows an
         axis, else the subscript itself. */
      Exprs subscripts;
    } access;
  };
};

/* The counter takes first, first + step, ... while it has not passed `last`. The body changes
   neither the counter nor the bounds. */
typedef struct {
  Symbol *counter;
  Expr *first, *last;
  Expr *step; /* negative if `descending` */
  bool descending;
  bool declares; /* the loop declares its counter */
  /* In a kernel: bounds on the counter that mention only parameters, or NULL if none are known. */
  Expr *least, *greatest;
} Range;

typedef enum {
  STMT_EXPR,
  STMT_DECLARE,
  STMT_BLOCK,
  STMT_IF,
  STMT_LOOP, /* a counted loop */
  STMT_FOR,  /* any other; `while` is a `for` with only a condition */
  STMT_DO,
  STMT_SWITCH,
  STMT_CASE, /* like STMT_LABEL, a mark between the statements of a block */
  STMT_BREAK,
  STMT_CONTINUE,
  STMT_RETURN,
  STMT_GOTO,
  STMT_LABEL,
  STMT_DIRECTIVE, /* loop, atomic, cache or reflect */
  STMT_LAUNCH,
} StmtKind;

struct Stmt {
  StmtKind kind;
  Position at;
  union {
    Expr *expr; /* STMT_EXPR, STMT_RETURN (NULL for none) and STMT_CASE (NULL for default) */
    struct {
      Symbol *symbol;
      Expr *initial; /* may be NULL */
    } declare;
    Stmts block;
    struct {
      Expr *condition;
      Stmt *then, *otherwise; /* `otherwise` may be NULL */
    } branch;
    struct {
      Range range;
      Stmt *body;
    } loop;
    struct {
      Stmts start;               /* declarations and expressions */
      Expr *condition, *advance; /* each may be NULL */
      Stmt *body;
    } repeat; /* STMT_FOR; STMT_DO and STMT_SWITCH use `condition` and `body` */
    const char *label;
    struct {
      Directive *directive;
      Stmt *body; /* NULL for cache and reflect */
    } directed;
    Kernel *kernel;
  };
};

/* A function that a region calls, or that `routine` names. Library functions have their C names
   (`sqrtf`, not `__builtin_sqrtf`) and no body. */
struct Function {
  const char *name;
  Position at;
  const Type *result;
  Symbols parameters;
  bool is_variadic;
  bool is_exported;   /* other files can call it */
  Directive *routine; /* NULL if no directive names it */
  Stmt *body;         /* NULL if defined elsewhere */
};

#endif

/* How each directive and clause is spelt, what it takes, and where it may stand. */
#ifndef FRONTEND_DIRECTIVE_TABLE_H
#define FRONTEND_DIRECTIVE_TABLE_H

#include "ir/directive.h"

/* A set of directives. */
#define ON(kind) (1u << DIRECTIVE_##kind)

typedef enum {
  FORM_BARE,
  FORM_ITEMS,
  FORM_REDUCTION,
  FORM_EXPRESSION,
  FORM_EXPRESSIONS,
  FORM_LEVEL, /* gang(num: 4, dim: 2) */
  FORM_TILE,
  FORM_WAIT,
  FORM_DEFAULT,
  FORM_NAMES,
  FORM_DEVICE_GROUP, /* a device_type that governs the clauses after it */
  FORM_DIVISION,
  FORM_SHADOW,
  FORM_WIDTH,
} ClauseForm;

enum {
  RULE_OPTIONAL_ARGUMENTS = 1 << 0,
  RULE_ONCE = 1 << 1,
  RULE_PER_DEVICE = 1 << 2, /* may follow device_type */
  RULE_ACTION = 1 << 3,     /* gives a directive that needs a clause something to do */
};

typedef struct {
  const char *name;
  ClauseKind kind;
  ClauseForm form;
  unsigned directives, rules, modifiers;
} ClauseRule;

typedef enum { SUBJECT_NONE, SUBJECT_OPTIONAL, SUBJECT_REQUIRED } SubjectUse;

typedef struct {
  const char *name;
  DirectiveKind kind;
  bool is_combined, needs_action;
  SubjectUse subject_use;
  ClauseRule subject; /* the parentheses that follow the name */
} DirectiveRule;

/* Each ends with a rule that has no name. A longer directive comes before its prefix. */
extern const DirectiveRule directive_rules[];
extern const ClauseRule clause_rules[];

/* Whether two clauses contradict each other on one directive. */
bool clauses_conflict(ClauseKind first, ClauseKind second);

/* The known name that a misspelt word is closest to, or NULL if none is close. */
const char *similar_directive(const char *word);
const char *similar_clause(const char *word, unsigned directives);

#endif

/* OpenACC's directives and clauses, and MN-Core's extensions, as data. */
#include "frontend/directive_table.h"

#include "frontend/directive_parser.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
  COMPUTE = ON(PARALLEL) | ON(KERNELS) | ON(SERIAL),
  STRUCTURED = COMPUTE | ON(DATA) | ON(DECLARE),
  UNSTRUCTURED = ON(ENTER_DATA) | ON(EXIT_DATA),
  MAPPING = STRUCTURED | ON(ENTER_DATA),
  QUEUED = COMPUTE | ON(DATA) | UNSTRUCTURED | ON(UPDATE),
  DEVICE_CONTROL = ON(INIT) | ON(SHUTDOWN) | ON(SET),
  LEVELLED = ON(LOOP) | ON(ROUTINE),
  SIZED = ON(PARALLEL) | ON(KERNELS),
  TUNING = RULE_ONCE | RULE_PER_DEVICE,
};

#define SUBJECT(use, clause, shape, ...)                                                           \
  .subject_use = (use), .subject = {.kind = (clause), .form = (shape), __VA_ARGS__}

const DirectiveRule directive_rules[] = {
    {"parallel loop", .kind = DIRECTIVE_PARALLEL, .is_combined = true},
    {"kernels loop", .kind = DIRECTIVE_KERNELS, .is_combined = true},
    {"serial loop", .kind = DIRECTIVE_SERIAL, .is_combined = true},
    {"parallel", .kind = DIRECTIVE_PARALLEL},
    {"kernels", .kind = DIRECTIVE_KERNELS},
    {"serial", .kind = DIRECTIVE_SERIAL},
    {"loop", .kind = DIRECTIVE_LOOP},
    {"data", .kind = DIRECTIVE_DATA},
    {"enter data", .kind = DIRECTIVE_ENTER_DATA, .needs_action = true},
    {"exit data", .kind = DIRECTIVE_EXIT_DATA, .needs_action = true},
    {"host_data", .kind = DIRECTIVE_HOST_DATA, .needs_action = true},
    {"update", .kind = DIRECTIVE_UPDATE, .needs_action = true},
    {"wait", .kind = DIRECTIVE_WAIT, SUBJECT(SUBJECT_OPTIONAL, CLAUSE_WAIT, FORM_WAIT)},
    {"atomic", .kind = DIRECTIVE_ATOMIC},
    {"cache", .kind = DIRECTIVE_CACHE,
     SUBJECT(SUBJECT_REQUIRED, CLAUSE_SUBJECT, FORM_ITEMS, .modifiers = MODIFIER_READONLY)},
    {"declare", .kind = DIRECTIVE_DECLARE, .needs_action = true},
    {"routine", .kind = DIRECTIVE_ROUTINE, SUBJECT(SUBJECT_OPTIONAL, CLAUSE_SUBJECT, FORM_ITEMS)},
    {"init", .kind = DIRECTIVE_INIT},
    {"shutdown", .kind = DIRECTIVE_SHUTDOWN},
    {"set", .kind = DIRECTIVE_SET, .needs_action = true},
    {"reflect", .kind = DIRECTIVE_REFLECT, SUBJECT(SUBJECT_REQUIRED, CLAUSE_SUBJECT, FORM_ITEMS)},
    {0},
};

#define DATA_CLAUSE(name, kind, directives, modifiers)                                             \
  { name, kind, FORM_ITEMS, directives, RULE_ACTION, modifiers }
/* With the names that it had before OpenACC 2.5. */
#define MAPPING_CLAUSE(name, ...)                                                                  \
  DATA_CLAUSE(name, __VA_ARGS__), DATA_CLAUSE("p" name, __VA_ARGS__),                              \
      DATA_CLAUSE("present_or_" name, __VA_ARGS__)

const ClauseRule clause_rules[] = {
    MAPPING_CLAUSE("copy", CLAUSE_COPY, STRUCTURED, 0),
    MAPPING_CLAUSE("copyin", CLAUSE_COPYIN, MAPPING, MODIFIER_READONLY),
    MAPPING_CLAUSE("copyout", CLAUSE_COPYOUT, STRUCTURED | ON(EXIT_DATA), MODIFIER_ZERO),
    MAPPING_CLAUSE("create", CLAUSE_CREATE, MAPPING, MODIFIER_ZERO),
    DATA_CLAUSE("no_create", CLAUSE_NO_CREATE, COMPUTE | ON(DATA), 0),
    DATA_CLAUSE("present", CLAUSE_PRESENT, STRUCTURED, 0),
    DATA_CLAUSE("delete", CLAUSE_DELETE, ON(EXIT_DATA), 0),
    DATA_CLAUSE("attach", CLAUSE_ATTACH, COMPUTE | ON(DATA) | ON(ENTER_DATA), 0),
    DATA_CLAUSE("detach", CLAUSE_DETACH, ON(EXIT_DATA), 0),
    DATA_CLAUSE("deviceptr", CLAUSE_DEVICEPTR, STRUCTURED, 0),
    DATA_CLAUSE("device_resident", CLAUSE_DEVICE_RESIDENT, ON(DECLARE), 0),
    DATA_CLAUSE("link", CLAUSE_LINK, ON(DECLARE), 0),
    DATA_CLAUSE("self", CLAUSE_UPDATE_SELF, ON(UPDATE), 0),
    DATA_CLAUSE("host", CLAUSE_UPDATE_SELF, ON(UPDATE), 0),
    DATA_CLAUSE("device", CLAUSE_UPDATE_DEVICE, ON(UPDATE), 0),
    DATA_CLAUSE("use_device", CLAUSE_USE_DEVICE, ON(HOST_DATA), 0),
    DATA_CLAUSE("private", CLAUSE_PRIVATE, ON(PARALLEL) | ON(SERIAL) | ON(LOOP), 0),
    DATA_CLAUSE("firstprivate", CLAUSE_FIRSTPRIVATE, ON(PARALLEL) | ON(SERIAL), 0),
    {"reduction", CLAUSE_REDUCTION, FORM_REDUCTION, ON(PARALLEL) | ON(SERIAL) | ON(LOOP), 0, 0},
    {"default", CLAUSE_DEFAULT_NONE, FORM_DEFAULT, COMPUTE | ON(DATA), RULE_ONCE, 0},
    {"if", CLAUSE_IF, FORM_EXPRESSION,
     QUEUED | DEVICE_CONTROL | ON(HOST_DATA) | ON(WAIT) | ON(ATOMIC), RULE_ONCE, 0},
    {"self", CLAUSE_SELF, FORM_EXPRESSION, COMPUTE, RULE_ONCE | RULE_OPTIONAL_ARGUMENTS, 0},
    {"if_present", CLAUSE_IF_PRESENT, FORM_BARE, ON(UPDATE) | ON(HOST_DATA), 0, 0},
    {"finalize", CLAUSE_FINALIZE, FORM_BARE, ON(EXIT_DATA), 0, 0},
    {"async", CLAUSE_ASYNC, FORM_EXPRESSION, QUEUED | ON(WAIT) | ON(REFLECT),
     TUNING | RULE_OPTIONAL_ARGUMENTS, 0},
    {"wait", CLAUSE_WAIT, FORM_WAIT, QUEUED, RULE_PER_DEVICE | RULE_OPTIONAL_ARGUMENTS, 0},
    {"num_gangs", CLAUSE_NUM_GANGS, FORM_EXPRESSIONS, SIZED, TUNING, 0},
    {"num_workers", CLAUSE_NUM_WORKERS, FORM_EXPRESSION, SIZED, TUNING, 0},
    {"vector_length", CLAUSE_VECTOR_LENGTH, FORM_EXPRESSION, SIZED, TUNING, 0},
    {"gang", CLAUSE_GANG, FORM_LEVEL, LEVELLED, TUNING | RULE_OPTIONAL_ARGUMENTS, 0},
    {"worker", CLAUSE_WORKER, FORM_LEVEL, LEVELLED, TUNING | RULE_OPTIONAL_ARGUMENTS, 0},
    {"vector", CLAUSE_VECTOR, FORM_LEVEL, LEVELLED, TUNING | RULE_OPTIONAL_ARGUMENTS, 0},
    {"seq", CLAUSE_SEQ, FORM_BARE, LEVELLED, RULE_PER_DEVICE, 0},
    {"independent", CLAUSE_INDEPENDENT, FORM_BARE, ON(LOOP), RULE_PER_DEVICE, 0},
    {"auto", CLAUSE_AUTO, FORM_BARE, ON(LOOP), RULE_PER_DEVICE, 0},
    {"collapse", CLAUSE_COLLAPSE, FORM_EXPRESSION, ON(LOOP), TUNING, MODIFIER_FORCE},
    {"tile", CLAUSE_TILE, FORM_TILE, ON(LOOP), TUNING, 0},
    {"read", CLAUSE_READ, FORM_BARE, ON(ATOMIC), RULE_ONCE, 0},
    {"write", CLAUSE_WRITE, FORM_BARE, ON(ATOMIC), RULE_ONCE, 0},
    {"update", CLAUSE_UPDATE, FORM_BARE, ON(ATOMIC), RULE_ONCE, 0},
    {"capture", CLAUSE_CAPTURE, FORM_BARE, ON(ATOMIC), RULE_ONCE, 0},
    {"bind", CLAUSE_BIND, FORM_NAMES, ON(ROUTINE), TUNING, 0},
    {"nohost", CLAUSE_NOHOST, FORM_BARE, ON(ROUTINE), 0, 0},
    {"device_type", CLAUSE_DEVICE_TYPE, FORM_NAMES, DEVICE_CONTROL, RULE_ACTION, 0},
    {"dtype", CLAUSE_DEVICE_TYPE, FORM_NAMES, DEVICE_CONTROL, RULE_ACTION, 0},
    {"device_type", CLAUSE_DEVICE_TYPE, FORM_DEVICE_GROUP,
     COMPUTE | LEVELLED | ON(DATA) | ON(UPDATE), RULE_PER_DEVICE, 0},
    {"dtype", CLAUSE_DEVICE_TYPE, FORM_DEVICE_GROUP, COMPUTE | LEVELLED | ON(DATA) | ON(UPDATE),
     RULE_PER_DEVICE, 0},
    {"device_num", CLAUSE_DEVICE_NUM, FORM_EXPRESSION, DEVICE_CONTROL, RULE_ONCE | RULE_ACTION, 0},
    {"default_async", CLAUSE_DEFAULT_ASYNC, FORM_EXPRESSION, ON(SET), RULE_ONCE | RULE_ACTION, 0},
    {"node", CLAUSE_DIVISION, FORM_DIVISION, MAPPING, 0, 0},
    {"L2", CLAUSE_DIVISION, FORM_DIVISION, MAPPING, 0, 0},
    {"L1", CLAUSE_DIVISION, FORM_DIVISION, MAPPING, 0, 0},
    {"mab", CLAUSE_DIVISION, FORM_DIVISION, MAPPING, 0, 0},
    {"pe", CLAUSE_DIVISION, FORM_DIVISION, MAPPING, 0, 0},
    {"shadow", CLAUSE_SHADOW, FORM_SHADOW, MAPPING, 0, 0},
    {"width", CLAUSE_SUBJECT, FORM_WIDTH, ON(REFLECT), 0, 0},
    {"orthogonal", CLAUSE_ORTHOGONAL, FORM_BARE, ON(REFLECT), 0, 0},
    {0},
};

bool is_compute_construct(DirectiveKind kind) {
  return (1u << kind) & COMPUTE;
}

bool governs_statement(DirectiveKind kind) {
  return (1u << kind) & (COMPUTE | ON(LOOP) | ON(DATA) | ON(HOST_DATA) | ON(ATOMIC));
}

bool is_extension_clause(const char *word, size_t length) {
  for (const ClauseRule *rule = clause_rules; rule->name; rule++)
    if (rule->form >= FORM_DIVISION && strlen(rule->name) == length &&
        strncasecmp(rule->name, word, length) == 0)
      return true;
  return false;
}

static bool excludes(ClauseKind first, ClauseKind second) {
  switch (first) {
  case CLAUSE_SEQ:
    return second == CLAUSE_GANG || second == CLAUSE_WORKER || second == CLAUSE_VECTOR ||
           second == CLAUSE_INDEPENDENT || second == CLAUSE_AUTO;
  case CLAUSE_AUTO:
    return second == CLAUSE_INDEPENDENT;
  case CLAUSE_DEFAULT_NONE:
    return second == CLAUSE_DEFAULT_PRESENT;
  case CLAUSE_READ:
  case CLAUSE_WRITE:
  case CLAUSE_UPDATE:
    return second > first && second <= CLAUSE_CAPTURE;
  default:
    return false;
  }
}

bool clauses_conflict(ClauseKind first, ClauseKind second) {
  return excludes(first, second) || excludes(second, first);
}

enum { LONGEST_NAME = 24 };

static int least(int first, int second) {
  return first < second ? first : second;
}

/* Letters added, dropped, changed or swapped with a neighbour. Case does not count. */
static int edit_distance(const char *word, const char *name) {
  int rows = (int)strlen(word), columns = (int)strlen(name);
  if (rows > LONGEST_NAME)
    return rows;
  int distance[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
  for (int i = 0; i <= rows; i++)
    for (int j = 0; j <= columns; j++) {
      if (i == 0 || j == 0) {
        distance[i][j] = i + j;
        continue;
      }
      bool differs = tolower((unsigned char)word[i - 1]) != tolower((unsigned char)name[j - 1]);
      int best = least(distance[i - 1][j - 1] + differs,
                       least(distance[i - 1][j], distance[i][j - 1]) + 1);
      if (i > 1 && j > 1 && word[i - 1] == name[j - 2] && word[i - 2] == name[j - 1])
        best = least(best, distance[i - 2][j - 2] + 1);
      distance[i][j] = best;
    }
  return distance[rows][columns];
}

typedef struct {
  const char *name;
  int distance;
} Guess;

static void consider(Guess *guess, const char *word, const char *name) {
  int distance = edit_distance(word, name), tolerated = (int)(strlen(name) + 1) / 3;
  if (distance <= tolerated && (!guess->name || distance < guess->distance))
    *guess = (Guess){name, distance};
}

const char *similar_directive(const char *word) {
  Guess guess = {0};
  size_t length = strlen(word);
  for (const DirectiveRule *rule = directive_rules; rule->name; rule++) {
    if (strncmp(rule->name, word, length) == 0 && rule->name[length] == ' ')
      return rule->name;
    consider(&guess, word, rule->name);
  }
  return guess.name;
}

const char *similar_clause(const char *word, unsigned directives) {
  Guess guess = {0};
  for (const ClauseRule *rule = clause_rules; rule->name; rule++)
    if (rule->directives & directives)
      consider(&guess, word, rule->name);
  return guess.name;
}

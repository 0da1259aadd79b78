/* What stands between a clause's parentheses. */
#ifndef FRONTEND_CLAUSE_ARGUMENTS_H
#define FRONTEND_CLAUSE_ARGUMENTS_H

#include "frontend/directive_scanner.h"
#include "frontend/directive_table.h"

/* Fills the clause from `text`. For FORM_WIDTH the clause is the subject of `reflect`. */
bool parse_clause_arguments(const Scanner *scanner, const ClauseRule *rule, Span text,
                            Clause *clause);

#endif

#include "frontend/directive_parser.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static Diagnostics diagnostics;
static char *messages;
static size_t message_bytes;
static Unit unit;

static void set_up(void) {
  static const Machine machine = {.name = "mncore"};
  diagnostics = (Diagnostics){.stream = open_memstream(&messages, &message_bytes)};
  unit = (Unit){.arena = arena_create(), .diagnostics = &diagnostics, .machine = &machine};
}

static void tear_down(void) {
  fclose(diagnostics.stream);
  free(messages);
  arena_destroy(unit.arena);
}

TestSuite(directives, .init = set_up, .fini = tear_down);

static bool try_to_parse(const char *text, ParsedDirective *parsed) {
  rewind(diagnostics.stream);
  bool is_valid = parse_directive(&unit, &(DirectiveText){text, {"input", 1, 0}, NULL}, parsed);
  fputc('\0', diagnostics.stream);
  fflush(diagnostics.stream);
  return is_valid;
}

static ParsedDirective parse(const char *text) {
  ParsedDirective parsed;
  cr_assert(try_to_parse(text, &parsed), "%s: %s", text, messages);
  return parsed;
}

static const char *shown(Argument argument) {
  return argument.text ? argument.text : "";
}

static const char *item_text(const Item *item) {
  Arena *arena = unit.arena;
  const char *text = format(arena, "<%s>", item->designator.text);
  EACH (section, item->sections)
    text = format(arena, "%s[%s:%s]", text, shown(section->lower), shown(section->length));
  EACH (parts, item->parts)
    text = format(arena, "%s{%s}", text, shown(*parts));
  EACH (width, item->widths)
    text = format(arena, "%s{%s%s:%s}", text, width->is_periodic ? "~" : "", shown(width->below),
                  shown(width->above));
  return text;
}

/* Designators in angle brackets, sections in square ones, and parts and widths in braces. */
static const char *clauses_text(const Directive *directive) {
  Strings clauses = {0};
  EACH (clause, directive->clauses) {
    Strings parts = {0};
    EACH (item, clause->items)
      APPEND(unit.arena, parts, item_text(item));
    EACH (argument, clause->arguments)
      APPEND(unit.arena, parts, shown(*argument));
    const char *name = clause->kind == CLAUSE_SUBJECT ? ""
                       : clause->layer                ? clause->layer
                                                      : clause_name(clause->kind);
    APPEND(unit.arena, clauses, format(unit.arena, "%s(%s)", name, join(unit.arena, parts, "|")));
  }
  return join(unit.arena, clauses, " ");
}

static void expect_clauses(const char *text, const char *clauses) {
  cr_expect_str_eq(clauses_text(parse(text).directive), clauses);
}

static void expect_error(const char *text, const char *message) {
  ParsedDirective parsed;
  cr_expect(!try_to_parse(text, &parsed), "accepted: %s", text);
  cr_expect(strstr(messages, message), "%s: %s", text, messages);
}

Test(directives, cuts_c_sections) {
  expect_clauses("enter data attach(rows[i])", "attach(<rows[i]>)");
  expect_clauses("data copy(a, b[:n], c[1:][ 2 : f(x, y) ])",
                 "copy(<a>|<b>[:n]|<c>[1:][2:f(x, y)])");
  expect_clauses("data copy(s->t[i].a[x ? 1 : 2:y ? n : m])",
                 "copy(<s->t[i].a>[x ? 1 : 2:y ? n : m])");
  expect_clauses("update device(a[i][0:n], b[i][j], (*p)[0:')'])",
                 "device(<a[i]>[0:n]|<b>[i:1][j:1]|<(*p)>[0:')'])");
}

Test(directives, cuts_fortran_sections_slowest_first) {
  unit.language = LANGUAGE_FORTRAN;
  expect_clauses("DATA Copy(a(1:n, j), s%t(2)%b(:), /block/)",
                 "copy(<a>[j:j][1:n]|<s%t(2)%b>[:]|</block/>)");
  expect_clauses("enterdata create(a) l2(a,b(4,2);c(16)) shadow(a(1, 2:0))",
                 "create(<a>) L2(<a>{2}{4}|<b>{2}{4}|<c>{16}) shadow(<a>{2:0}{1:1})");
  expect_error("data copy(a(1:n:2))", "cannot have a stride");
}

Test(directives, reads_fortran_ends) {
  unit.language = LANGUAGE_FORTRAN;
  ParsedDirective parsed = parse("EndParallel  LOOP");
  cr_expect(parsed.is_end && parsed.loop && parsed.directive->kind == DIRECTIVE_PARALLEL);
  expect_error("end update", "expected the name of a construct");
  expect_error("end data copy(a)", "takes no clauses");
}

Test(directives, takes_old_names_and_commas) {
  expect_clauses("data pcopy(a), present_or_copyin(b) , pcreate(c)",
                 "copy(<a>) copyin(<b>) create(<c>)");
  cr_expect_eq(parse("update host(a)").directive->clauses.items[0].kind, CLAUSE_UPDATE_SELF);
}

Test(directives, splits_combined_constructs) {
  ParsedDirective parsed =
      parse("kernels loop gang(num: 4, static: *) copy(a) private(t) reduction(max:m) async");
  cr_expect_str_eq(clauses_text(parsed.directive), "copy(<a>) async()");
  cr_expect_str_eq(clauses_text(parsed.loop), "gang(4) private(<t>) reduction(<m>)");
  cr_expect_eq(find_clause(parsed.loop, CLAUSE_REDUCTION)->op, OP_MAX);
}

Test(directives, reads_newer_forms) {
  expect_clauses("wait(devnum: 0 : queues: 1, 2) async(3) if(x)", "wait(1|2) async(3) if(x)");
  expect_clauses("loop tile(*, 8) gang(dim:2)", "tile(|8) gang()");
  expect_clauses("routine(f) bind(\"g\")", "(<f>) bind(g)");
  cr_expect_eq(parse("data create(zero: a)").directive->clauses.items[0].modifiers, MODIFIER_ZERO);
  cr_expect_eq(parse("loop collapse(force:2)").directive->clauses.items[0].modifiers,
               MODIFIER_FORCE);
}

Test(directives, keeps_only_our_devices_clauses) {
  expect_clauses("loop gang device_type(nvidia) seq", "gang()");
  expect_clauses("loop gang collapse(1) device_type(*) seq collapse(2)", "seq() collapse(2)");
  expect_clauses("parallel dtype(radeon, mncore) num_gangs(2) dtype(*) num_gangs(3)",
                 "num_gangs(2)");
  expect_error("parallel device_type(*) copy(a)", "must come before 'device_type'");
}

Test(directives, reads_extensions) {
  expect_clauses("enter data create(a) MAB(a,b[2][8];c[16]) pe(a[][4]) shadow(a[1][2:0], b[3])",
                 "create(<a>) mab(<a>{2}{8}|<b>{2}{8}|<c>{16}) pe(<a>{}{4}) "
                 "shadow(<a>{1:1}{2:0}|<b>{3:3})");
  expect_clauses("reflect (a, b) width(/periodic/1:2, w) orthogonal async(3)",
                 "(<a>{~1:2}{w:w}|<b>{~1:2}{w:w}) orthogonal() async(3)");
  expect_error("data L2(a;b[4])", "a number for each dimension");
}

Test(directives, suggests_fixes) {
  expect_error("paralel loop", "did you mean 'parallel'?");
  expect_error("enter copyin(a)", "did you mean 'enter data'?");
  expect_error("parallel Loop", "did you mean 'loop'?");
  expect_error("parallel loop colapse(2)", "did you mean 'collapse'?");
  expect_error("data cpoy(a)", "did you mean 'copy'?");
  expect_error("data copy(a) \xC2\xA5", "end the line with '\\'");
  expect_error("data copy(a, \xA5", "stray yen sign");
}

Test(directives, rejects_misplaced_clauses) {
  expect_error("enter data copyout(a)", "'copyout' is not allowed on 'enter data'");
  expect_error("loop seq gang", "'gang' contradicts 'seq'");
  expect_error("atomic read write", "'write' contradicts 'read'");
  expect_error("parallel if(a) if(b)", "only once");
  expect_error("update async", "needs a clause");
  expect_error("data copyin(zero: a)", "no modifier 'zero'");
}

Test(directives, rejects_broken_syntax) {
  expect_error("", "expected the name of a directive");
  expect_error("data copy(a[0:n)", "has no matching");
  expect_error("data copy(a", "never closed");
  expect_error("data copy", "expected '(' after 'copy'");
  expect_error("data copy(a,)", "expected a variable");
  expect_error("data copy(a[0:n].b[0:m])", "only the last subscripts");
  expect_error("loop reduction(/:x)", "unknown reduction operator '/'");
  expect_error("loop collapse()", "expected an expression");
  expect_error("loop seq(1)", "takes no arguments");
  expect_error("data copy(a[:1][:1][:1][:1][:1][:1][:1][:1][:1][:1][:1])", "at most 10 dimensions");
}

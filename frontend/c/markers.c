/* Parses each directive, writes a marker for it into the text that clang gets, and then finds the
   marker in clang's tree, with the statement that it governs. */
#include "frontend/c/syntax.h"

#include "frontend/c/tokens.h"

#include <stdlib.h>
#include <string.h>

#define MARKER_FUNCTION "__acc2mncl_marker"

static DirectiveExpressions expressions_of(Arena *arena, const ParsedDirective *parsed) {
  DirectiveExpressions expressions = {0};
  collect_directive_expressions(arena, parsed->directive, &expressions);
  collect_directive_expressions(arena, parsed->loop, &expressions);
  return expressions;
}

static int count_colons(const char *text) {
  int count = 0;
  for (; *text; text++)
    count += *text == ':';
  return count;
}

/* Host code still has the user's macros, so it can say `N` rather than `128`, unless a macro
   stands for part of the directive's own syntax. */
static void restore_macros(Syntax *syntax, Marker *marker, const char *written) {
  if (count_colons(written) == count_colons(marker->directive->text) &&
      strcmp(written, marker->directive->text) != 0) {
    char *messages;
    size_t message_bytes;
    Diagnostics ignored = {.stream = open_memstream(&messages, &message_bytes)};
    Unit trial = *syntax->source->unit;
    trial.diagnostics = &ignored;
    ParsedDirective parsed;
    if (parse_directive(&trial, &(DirectiveText){written, marker->directive->at, NULL}, &parsed)) {
      DirectiveExpressions unexpanded = expressions_of(syntax->arena, &parsed);
      if (unexpanded.count == marker->expressions.count)
        for (int i = 0; i < unexpanded.count; i++)
          marker->expressions.items[i].argument->text = unexpanded.items[i].argument->text;
    }
    fclose(ignored.stream);
    free(messages);
  }
  marker->directive->text = written;
  if (marker->loop)
    marker->loop->text = written;
}

/* The parser places an expression at its clause or variable, which its text follows. */
static void place_expressions(const Marker *marker, const DirectiveText *text) {
  int start = 0;
  EACH (expression, marker->expressions) {
    Position at = expression->at;
    if (text->positions[start].line > at.line ||
        (text->positions[start].line == at.line && text->positions[start].column > at.column))
      start = 0;
    while (text->text[start] &&
           (text->positions[start].line != at.line || text->positions[start].column != at.column))
      start++;
    const char *inside = expression->item ? NULL : strpbrk(text->text + start, "([");
    const char *found = inside ? strstr(inside, expression->argument->text) : NULL;
    if (found)
      expression->at = text->positions[found - text->text];
  }
}

bool parse_directives(Syntax *syntax) {
  Source *source = syntax->source;
  Strings texts = {0};
  if (!expand_directives(source, &texts))
    return false;
  int next = 0;
  EACH (line, source->lines) {
    if (line->kind != LINE_DIRECTIVE || line->passage < 0)
      continue;
    DirectiveText text = locate_directive(source, line, texts.items[next++]);
    ParsedDirective parsed;
    if (!parse_directive(source->unit, &text, &parsed))
      continue;
    line->marker = NEW(syntax->arena, Marker, parsed.directive, parsed.loop,
                       .expressions = expressions_of(syntax->arena, &parsed));
    if (text.positions)
      place_expressions(line->marker, &text);
    APPEND(syntax->arena, syntax->markers, line->marker);
  }
  return syntax->markers.count == texts.count;
}

typedef struct {
  Arena *arena;
  Strings parts;
  int length;
} Writer;

static void write_text(Writer *writer, const char *text) {
  APPEND(writer->arena, writer->parts, text);
  writer->length += (int)strlen(text);
}

/* These may stand at file scope, so their marker is a declaration. */
static bool is_declarative(DirectiveKind kind) {
  return kind == DIRECTIVE_DECLARE || kind == DIRECTIVE_ROUTINE;
}

static void write_marker(Writer *writer, Marker *marker) {
  DirectiveKind kind = marker->directive->kind;
  marker->begin = writer->length;
  write_text(writer, is_declarative(kind) ? "_Static_assert(sizeof(" : "if (");
  write_text(writer, MARKER_FUNCTION "(0");
  EACH (expression, marker->expressions) {
    APPEND(writer->arena, marker->expression_offsets, writer->length);
    write_text(writer, format(writer->arena, ", (%s)", expression->argument->text));
  }
  write_text(writer, is_declarative(kind)      ? ")), \"\");"
                     : governs_statement(kind) ? ")) {} else"
                                               : ")) {} else {}");
  marker->end = marker->statement_end = writer->length;
}

void write_marked_text(Syntax *syntax) {
  Writer writer = {.arena = syntax->arena};
  write_text(&writer, "int " MARKER_FUNCTION "(int, ...);\n");
  EACH (line, syntax->source->lines) {
    const char *pragma = line->text;
    line->begin = writer.length;
    if (line->marker) {
      write_marker(&writer, line->marker);
      restore_macros(syntax, line->marker, directive_text(line));
    } else if (line->kind == LINE_CODE || skip_tokens(&pragma, "# pragma pack")) {
      write_text(&writer, line->text);
    }
    line->end = writer.length;
    write_text(&writer, "\n");
  }
  syntax->source->text = join(syntax->arena, writer.parts, "");
}

Marker *marker_of(const Syntax *syntax, CXCursor statement) {
  if (statement.kind != CXCursor_IfStmt && statement.kind != CXCursor_StaticAssert)
    return NULL;
  return line_at(syntax->source, offset_of(statement))->marker;
}

typedef struct {
  Syntax *syntax;
  const char *function;
  Marker *routine; /* has just been passed, so it applies to the next declaration */
} Search;

static enum CXChildVisitResult find_call(CXCursor cursor, CXCursor parent, CXClientData call) {
  (void)parent;
  if (cursor.kind != CXCursor_CallExpr)
    return CXChildVisit_Recurse;
  *(CXCursor *)call = cursor;
  return CXChildVisit_Break;
}

static bool may_stand_in(CXCursor parent) {
  return parent.kind == CXCursor_CompoundStmt || parent.kind == CXCursor_CaseStmt ||
         parent.kind == CXCursor_DefaultStmt || parent.kind == CXCursor_LabelStmt;
}

static void note_marker(Search *search, Marker *marker, CXCursor cursor, CXCursor parent) {
  Syntax *syntax = search->syntax;
  const Directive *directive = marker->directive;
  marker->function = search->function;
  clang_visitChildren(cursor, find_call, &marker->call);
  marker->is_found = marker->call.kind == CXCursor_CallExpr &&
                     clang_Cursor_getNumArguments(marker->call) == marker->expressions.count + 1;
  if (governs_statement(directive->kind)) {
    marker->statement = last_child(syntax, cursor);
    marker->statement_end = statement_end(syntax, marker->statement);
    marker->is_found &= begin_of(marker->statement) >= marker->end &&
                        marker->statement.kind != CXCursor_DeclStmt &&
                        (marker->statement.kind != CXCursor_NullStmt ||
                         syntax->source->text[begin_of(marker->statement)] == ';');
  } else if (!is_declarative(directive->kind) && !may_stand_in(parent)) {
    report_error(syntax->source->unit->diagnostics, directive->at,
                 "'%s' is not a statement, so it needs braces around it here",
                 directive_name(directive->kind));
  }
}

static void note_declared(Search *search, CXCursor declaration) {
  if (search->routine)
    search->routine->statement = declaration;
  search->routine = NULL;
  note_function(search->syntax, declaration);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
  Search *search = data;
  Marker *marker = marker_of(search->syntax, cursor);
  if (marker) {
    note_marker(search, marker, cursor, parent);
    if (marker->directive->kind == DIRECTIVE_ROUTINE)
      search->routine = marker;
  } else if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) {
    note_declared(search, cursor);
  }
  return CXChildVisit_Recurse;
}

static void report_lost(Syntax *syntax, const Marker *marker) {
  Source *source = syntax->source;
  const Directive *directive = marker->directive;
  const char *name = directive_name(directive->kind), *rest = source->text + marker->end;
  Token next = next_token_on_any_line(&rest);
  const SyntaxError *error = error_between(syntax, marker->end, (int)strlen(source->text));
  bool is_inside = marker->function && governs_statement(directive->kind);
  if (is_inside && error && error->offset > next.text - source->text && next.text[0] != '}')
    report_error(source->unit->diagnostics, position_of(source, error->offset), "%s",
                 error->message);
  else if (is_inside)
    report_error(source->unit->diagnostics, directive->at, "'%s' must be followed by a statement",
                 name);
  else
    report_error(source->unit->diagnostics, directive->at, "'%s' must stand %s", name,
                 is_declarative(directive->kind) ? "between declarations or statements"
                                                 : "before a statement, inside a function");
}

bool find_markers(Syntax *syntax) {
  Search search = {.syntax = syntax};
  EACH (declaration, syntax->declarations) {
    bool is_function = declaration->kind == CXCursor_FunctionDecl;
    search.function = is_function ? spelling_of(syntax, *declaration) : NULL;
    visit(*declaration, *declaration, &search);
    if (is_function)
      clang_visitChildren(*declaration, visit, &search);
  }
  EACH (marker, syntax->markers)
    if (!(*marker)->is_found)
      report_lost(syntax, *marker);
  return syntax->source->unit->diagnostics->errors == 0;
}

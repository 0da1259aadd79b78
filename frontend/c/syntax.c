/* Runs libclang, judges its errors, and makes its cursors easier to use. */
#include "frontend/c/syntax.h"

#include "frontend/c/tokens.h"

#include <string.h>

#define PARSED_NAME "marked.c"

static Strings clang_arguments(const Source *source) {
  static const char *const shared_prefixes[] = {
      "-std=",         "-ansi",         "-funsigned-char", "-fsigned-char",
      "-fshort-enums", "-fshort-wchar", "-fpack-struct",   "-fms-extensions",
  };
  Strings words = {0};
  APPEND_WORDS(source->arena, &words, "-x", "c", "-undef", "-nostdinc", "-ferror-limit=0",
               "-Wno-everything", "-fgnu-keywords", "-fno-spell-checking",
               format(source->arena, "-fbracket-depth=%d", MAX_PARSED_NESTING));
  EACH (flag, source->host->flags)
    for (int i = 0; i < COUNT_OF(shared_prefixes); i++)
      if (strncmp(*flag, shared_prefixes[i], strlen(shared_prefixes[i])) == 0)
        APPEND(source->arena, words, *flag);
  /* What glibc's headers use once they have seen gcc. */
  if (!get_name(&source->macros, "__clang__", strlen("__clang__")))
    APPEND_WORDS(source->arena, &words, "-D_Float32=float", "-D_Float64=double",
                 "-D_Float32x=double", "-D_Float64x=long double", "-D_Float128=__float128",
                 "-D__malloc__(...)=__malloc__");
  return words;
}

static int location_offset(CXSourceLocation location) {
  unsigned offset;
  clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
  return (int)offset;
}

static void collect_errors(Syntax *syntax) {
  for (unsigned i = 0, count = clang_getNumDiagnostics(syntax->tree); i < count; i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(syntax->tree, i);
    int offset = location_offset(clang_getDiagnosticLocation(diagnostic));
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
        line_at(syntax->source, offset)->passage >= 0)
      APPEND(syntax->arena, syntax->errors,
             (SyntaxError){offset, take_string(syntax, clang_getDiagnosticSpelling(diagnostic))});
    clang_disposeDiagnostic(diagnostic);
  }
}

Position position_in_marker(const Marker *marker, int offset) {
  Position at = marker->directive->at;
  for (int i = 0; i < marker->expressions.count; i++)
    if (marker->expression_offsets.items[i] <= offset)
      at = marker->expressions.items[i].at;
  return at;
}

/* The user's compiler judges the user's code; errors in directives are clang's to report. */
static bool judge_errors(Syntax *syntax) {
  Source *source = syntax->source;
  if (syntax->errors.count == 0)
    return true;
  Command check = host_c_command(source->unit, source->host, "-fsyntax-only");
  start_command(syntax->arena, &check);
  if (!finish_host_command(source, &check))
    return false;
  bool is_clean = true;
  const Marker *misplaced = NULL;
  EACH (error, syntax->errors) {
    const Marker *marker = line_at(source, error->offset)->marker;
    if (!marker || marker == misplaced)
      continue;
    if (marker->expressions.count == 0 || error->offset < marker->expression_offsets.items[0]) {
      misplaced = marker;
      continue;
    }
    report_error(source->unit->diagnostics, position_in_marker(marker, error->offset), "%s",
                 error->message);
    is_clean = false;
  }
  return is_clean;
}

void note_function(Syntax *syntax, CXCursor declaration) {
  if (declaration.kind != CXCursor_FunctionDecl)
    return;
  const char *name = spelling_of(syntax, declaration);
  put_name(syntax->arena, &syntax->functions, name, strlen(name),
           arena_copy(syntax->arena, &declaration, sizeof declaration));
}

static void note_declarations(Syntax *syntax) {
  Cursors all = children_of(syntax, clang_getTranslationUnitCursor(syntax->tree));
  EACH (declaration, all) {
    if (line_at(syntax->source, offset_of(*declaration))->passage >= 0)
      APPEND(syntax->arena, syntax->declarations, *declaration);
    else
      note_function(syntax, *declaration);
  }
}

bool parse_marked_text(Syntax *syntax) {
  Source *source = syntax->source;
  Strings words = clang_arguments(source);
  struct CXUnsavedFile file = {PARSED_NAME, source->text, strlen(source->text)};
  syntax->index = clang_createIndex(false, false);
  if (clang_parseTranslationUnit2(syntax->index, PARSED_NAME, words.items, words.count, &file, 1,
                                  CXTranslationUnit_KeepGoing, &syntax->tree) != CXError_Success) {
    report_error(source->unit->diagnostics, (Position){source->unit->source, 1, 0},
                 "libclang could not parse this file");
    return false;
  }
  collect_errors(syntax);
  note_declarations(syntax);
  return judge_errors(syntax);
}

const SyntaxError *error_between(const Syntax *syntax, int begin, int end) {
  EACH (error, syntax->errors)
    if (error->offset >= begin && error->offset <= end)
      return error;
  return NULL;
}

typedef struct {
  Arena *arena;
  Cursors cursors;
} Gathering;

static enum CXChildVisitResult gather(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  Gathering *gathering = data;
  if (!clang_isAttribute(cursor.kind))
    APPEND(gathering->arena, gathering->cursors, cursor);
  return CXChildVisit_Continue;
}

Cursors children_of(const Syntax *syntax, CXCursor cursor) {
  Gathering gathering = {.arena = syntax->arena};
  clang_visitChildren(cursor, gather, &gathering);
  return gathering.cursors;
}

CXCursor last_child(const Syntax *syntax, CXCursor cursor) {
  Cursors children = children_of(syntax, cursor);
  return children.count > 0 ? children.items[children.count - 1] : clang_getNullCursor();
}

int offset_of(CXCursor cursor) {
  return location_offset(clang_getCursorLocation(cursor));
}

int begin_of(CXCursor cursor) {
  return location_offset(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

int end_of(CXCursor cursor) {
  return location_offset(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

int statement_end(const Syntax *syntax, CXCursor statement) {
  const char *text = syntax->source->text, *after = text + end_of(statement);
  const char *after_semicolon = after;
  bool is_complete = after[-1] == ';';
  for (CXCursor last = statement; !is_complete && clang_isStatement(last.kind);
       last = last_child(syntax, last))
    is_complete = last.kind == CXCursor_CompoundStmt;
  if (!is_complete && token_is(next_token_on_any_line(&after_semicolon), ";"))
    after = after_semicolon;
  return (int)(after - text);
}

int identity_of(CXCursor declaration) {
  return offset_of(clang_getCanonicalCursor(declaration));
}

const char *take_string(const Syntax *syntax, CXString string) {
  const char *text = clang_getCString(string);
  text = text ? arena_string(syntax->arena, text, strlen(text)) : "";
  clang_disposeString(string);
  return text;
}

const char *spelling_of(const Syntax *syntax, CXCursor cursor) {
  return take_string(syntax, clang_getCursorSpelling(cursor));
}

const char *text_of(const Syntax *syntax, CXCursor cursor) {
  int begin = begin_of(cursor);
  char *text = arena_string(syntax->arena, syntax->source->text + begin, end_of(cursor) - begin);
  for (char *newline = strchr(text, '\n'); newline; newline = strchr(newline, '\n'))
    *newline = ' ';
  return text;
}

/* libclang shows several things as unexposed; only a conversion covers just its operand. */
bool is_implicit_conversion(const Syntax *syntax, CXCursor cursor) {
  if (cursor.kind != CXCursor_UnexposedExpr || clang_getCursorType(cursor).kind == CXType_Dependent)
    return false;
  Cursors children = children_of(syntax, cursor);
  return children.count == 1 &&
         clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0]));
}

CXCursor bare_expression(const Syntax *syntax, CXCursor cursor) {
  while (cursor.kind == CXCursor_ParenExpr || is_implicit_conversion(syntax, cursor))
    cursor = last_child(syntax, cursor);
  return cursor;
}

bool is_array(CXType type) {
  return clang_getArrayElementType(clang_getCanonicalType(type)).kind != CXType_Invalid;
}

bool is_function_type(CXType type) {
  return clang_getResultType(clang_getCanonicalType(type)).kind != CXType_Invalid;
}

/* libclang leaves absent parts out, so the others are placed by the semicolons. */
ForParts parts_of_for(const Syntax *syntax, CXCursor statement) {
  Cursors children = children_of(syntax, statement);
  CXCursor header[3] = {clang_getNullCursor(), clang_getNullCursor(), clang_getNullCursor()};
  const char *text = syntax->source->text, *cursor = text + begin_of(statement);
  int part = 0, depth = 0;
  for (int i = 0; i < children.count - 1; i++) {
    for (const char *start = text + begin_of(children.items[i]); part < 2;) {
      const char *after = cursor;
      Token token = next_token_on_any_line(&after);
      if (token.text >= start)
        break;
      depth += token_is(token, "{") - token_is(token, "}");
      part += depth == 0 && token_is(token, ";");
      cursor = after;
    }
    header[part] = children.items[i];
  }
  return (ForParts){header[0], header[1], header[2], children.items[children.count - 1]};
}

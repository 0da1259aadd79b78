/* The printer's lines and names. */
#include "ir/printer_state.h"

#include <string.h>
#include <uthash.h>

Printer *printer_create(Arena *arena, const Dialect *dialect, void *context) {
  return NEW(arena, Printer, arena, dialect ? *dialect : (Dialect){0}, context,
             .after_opening = true,
             .by_owner = arena_allocate(arena, NAME_BUCKETS * sizeof(Name *)),
             .by_text = arena_allocate(arena, NAME_BUCKETS * sizeof(Name *)));
}

Arena *printer_arena(const Printer *printer) {
  return printer->arena;
}

void *printer_context(const Printer *printer) {
  return printer->context;
}

const char *printed_text(Printer *printer) {
  return join(printer->arena, printer->chunks, "");
}

void print_verbatim(Printer *printer, const char *text) {
  if (printer->wants_blank)
    APPEND(printer->arena, printer->chunks, "\n");
  printer->wants_blank = printer->after_opening = false;
  APPEND(printer->arena, printer->chunks, text);
}

void print_blank(Printer *printer) {
  printer->wants_blank = !printer->after_opening;
}

void print_line(Printer *printer, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *text = format_list(printer->arena, pattern, arguments);
  va_end(arguments);

  if (*text == '}') {
    printer->wants_blank = false;
    printer->indentation--;
    close_names(printer);
  }
  int indentation = *text && *text != '#' ? 2 * printer->indentation : 0;
  print_verbatim(printer, format(printer->arena, "%*s%s\n", indentation, "", text));
  if (*text && text[strlen(text) - 1] == '{') {
    printer->after_opening = true;
    printer->indentation++;
    open_names(printer);
  }
}

void print_comment(Printer *printer, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *text = format_list(printer->arena, pattern, arguments);
  va_end(arguments);

  char *safe = arena_allocate(printer->arena, 2 * strlen(text) + 1), *end = safe;
  for (; *text; text++) {
    *end++ = *text == '\n' || *text == '\r' ? ' ' : *text;
    if (strncmp(text, "*/", 2) == 0 || strncmp(text, "/*", 2) == 0)
      *end++ = ' ';
  }
  print_line(printer, "/* %s */", safe);
}

void print_source_lines(Printer *printer) {
  printer->marks_source_lines = true;
}

void mark_source_line(Printer *printer, Position at) {
  if (printer->marks_source_lines && at.file && at.line > 0)
    print_line(printer, "#line %d %s", at.line, quoted(printer->arena, at.file));
}

const char *quoted(Arena *arena, const char *text) {
  char *literal = arena_allocate(arena, 4 * strlen(text) + 3), *end = literal;
  *end++ = '"';
  for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
    bool starts_trigraph = byte[0] == '?' && byte[1] == '?';
    if (*byte == '"' || *byte == '\\')
      end += sprintf(end, "\\%c", *byte);
    else if (*byte < ' ' || *byte > '~' || starts_trigraph)
      end += sprintf(end, "\\%03o", *byte);
    else
      *end++ = (char)*byte;
  }
  *end = '"';
  return literal;
}

static unsigned bucket_of(const void *key, size_t bytes) {
  unsigned hash;
  HASH_FNV(key, bytes, hash);
  return hash % NAME_BUCKETS;
}

static Name **owner_chain(const Printer *printer, const void *owner) {
  return &printer->by_owner[bucket_of(&owner, sizeof owner)];
}

static Name **text_chain(const Printer *printer, const char *text) {
  return &printer->by_text[bucket_of(text, strlen(text))];
}

static const char *add_name(Printer *printer, const void *owner, const char *text) {
  Name **owners = owner_chain(printer, owner), **texts = text_chain(printer, text);
  printer->newest = *owners = *texts =
      NEW(printer->arena, Name, owner, text, printer->depth, printer->newest, *owners, *texts);
  return text;
}

void open_names(Printer *printer) {
  printer->depth++;
}

void close_names(Printer *printer) {
  printer->depth--;
  for (; printer->newest && printer->newest->depth > printer->depth;
       printer->newest = printer->newest->older) {
    *owner_chain(printer, printer->newest->owner) = printer->newest->same_owner;
    *text_chain(printer, printer->newest->text) = printer->newest->same_text;
  }
}

const char *name_given_to(const Printer *printer, const void *owner) {
  for (Name *name = printer->by_owner ? *owner_chain(printer, owner) : NULL; name;
       name = name->same_owner)
    if (name->owner == owner)
      return name->text;
  return NULL;
}

/* Fortran's names, and C's under older standards, may be these. */
static const char *const c_keywords[] = {
    "asm",    "auto",   "break",  "case",     "char",   "const",    "continue", "default",
    "do",     "double", "else",   "enum",     "extern", "float",    "for",      "goto",
    "if",     "inline", "int",    "linux",    "long",   "main",     "register", "restrict",
    "return", "short",  "signed", "sizeof",   "static", "struct",   "switch",   "typedef",
    "typeof", "union",  "unix",   "unsigned", "void",   "volatile", "while",
};

static bool is_keyword(const char *text) {
  for (int index = 0; index < COUNT_OF(c_keywords); index++)
    if (strcmp(c_keywords[index], text) == 0)
      return true;
  return false;
}

static bool is_reserved(const Printer *printer, const char *text) {
  return printer->dialect.is_reserved && printer->dialect.is_reserved(text);
}

bool is_plain_name(const Printer *printer, const char *text) {
  return !is_keyword(text) && !is_reserved(printer, text);
}

static bool is_taken(const Printer *printer, const char *text) {
  for (Name *name = *text_chain(printer, text); name; name = name->same_text)
    if (strcmp(name->text, text) == 0)
      return true;
  return false;
}

const char *take_name(Printer *printer, const void *owner, const char *wanted) {
  /* A suffix would not help where a whole prefix is reserved. */
  if (!is_plain_name(printer, wanted))
    wanted = format(printer->arena,
                    is_reserved(printer, format(printer->arena, "%s_", wanted)) ? "user_%s" : "%s_",
                    wanted);
  const char *text = wanted;
  for (int number = 2; is_taken(printer, text); number++)
    text = format(printer->arena, "%s_%d", wanted, number);
  return add_name(printer, owner, text);
}

const char *fresh_name(Printer *printer, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *wanted = format_list(printer->arena, pattern, arguments);
  va_end(arguments);
  return take_name(printer, wanted, wanted);
}

const char *declare_name(Printer *printer, const Symbol *symbol) {
  return take_name(printer, symbol, symbol->name);
}

void bind_name(Printer *printer, const Symbol *symbol, const char *text) {
  add_name(printer, symbol, text);
}

const char *symbol_name(Printer *printer, const Symbol *symbol) {
  const char *name = name_given_to(printer, symbol);
  return name ? name : symbol->name;
}

const char *function_name(Printer *printer, const Function *function) {
  const char *name = name_given_to(printer, function);
  return name ? name : function->name;
}

void bind_function_name(Printer *printer, const Function *function, const char *name) {
  add_name(printer, function, name);
}

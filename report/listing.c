/* Two panes that scroll separately. A kernel's line on the left links to its code on the right. */
#include "ir/process.h"
#include "report/page.h"

#include <ctype.h>
#include <string.h>

/* Moves past a line and returns it, or NULL at the end. */
static const char *next_line(Arena *arena, const char **text) {
  if (!**text)
    return NULL;
  const char *start = *text, *end = strchrnul(start, '\n');
  *text = end + (*end != '\0');
  return arena_string(arena, start, end - start - (end > start && end[-1] == '\r'));
}

/* Marks the line for the first kernel, and returns links to the code of all that start there. */
static const char *open_source_line(Page *page, int number) {
  Strings links = {0};
  markup(page, "<span");
  EACH (kernel, page->kernels) {
    if ((*kernel)->at.line != number || strcmp((*kernel)->at.file, page->unit->source) != 0)
      continue;
    const char *name = html(page, (*kernel)->name);
    if (links.count == 0)
      markup(page, " id=\"source-%s\"", name);
    APPEND(page->arena, links, format(page->arena, "<a href=\"#code-%s\">%s</a>", name, name));
  }
  markup(page, ">");
  return join(page->arena, links, "");
}

static void print_source(Page *page) {
  const char *text = read_file(page->arena, page->unit->source, NULL), *line;
  text = text ? text : "(The file cannot be read.)";
  markup(page, "<h4>%s</h4><pre>", html(page, page->unit->source));
  for (int number = 1; (line = next_line(page->arena, &text)); number++) {
    const char *links = open_source_line(page, number);
    markup(page, "%s%s\n</span>", html(page, line), links);
  }
  markup(page, "</pre>\n");
}

static bool starts_function_of(const char *line, const Kernel *kernel) {
  const char *name =
      isalpha((unsigned char)*line) || *line == '_' ? strstr(line, kernel->name) : NULL;
  return name && !isdigit((unsigned char)name[strlen(kernel->name)]) && strchr(name, '(');
}

/* Each kernel's anchor goes to the first function that is named after it. */
static void print_file(Page *page, const OutputFile *file, bool *is_anchored) {
  markup(page, "<h4>%s</h4><pre>", html(page, file->name));
  for (const char *text = file->text, *line; (line = next_line(page->arena, &text));) {
    markup(page, "<span");
    for (int index = 0; index < page->kernels.count; index++)
      if (!is_anchored[index] && starts_function_of(line, page->kernels.items[index])) {
        markup(page, " id=\"code-%s\"", html(page, page->kernels.items[index]->name));
        is_anchored[index] = true;
        break;
      }
    markup(page, ">%s\n</span>", html(page, line));
  }
  markup(page, "</pre>\n");
}

void print_listings(Page *page, const Output *output) {
  static const FileRole device_first[] = {FILE_DEVICE_PROGRAM, FILE_INCLUDED, FILE_GENERATED,
                                          FILE_HOST};
  markup(page, "<h2>Source and emitted code</h2>\n<div class=panes><div class=pane>\n");
  print_source(page);
  markup(page, "</div><div class=pane>\n");
  bool *is_anchored = arena_allocate(page->arena, page->kernels.count);
  const char *stem = page->unit->stem;
  for (int index = 0; index < COUNT_OF(device_first); index++)
    EACH (file, output->files)
      if (file->role == device_first[index] && strncmp(file->name, stem, strlen(stem)) == 0)
        print_file(page, file, is_anchored);
  markup(page, "</div></div>\n");
}

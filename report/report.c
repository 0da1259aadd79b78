/* The page needs no script and loads nothing. It holds the run's figures, a card for each kernel,
   and the listings. */
#include "report/report.h"

#include "report/page.h"

#include <stdlib.h>
#include <string.h>

static const char style[] = {
#include "report_style.inc"
    0};

static bool is_about(const Remark *remark, const Kernel *kernel) {
  size_t length = strlen(kernel->name);
  return strncmp(remark->text, kernel->name, length) == 0 && remark->text[length] == ':';
}

static void print_memory(Page *page, const KernelLayout *layout) {
  markup(page, "<p>Local memory <meter value=%ld max=%ld></meter> %s of %s bytes%s</p>\n",
         layout->local_bytes, layout->capacity, grouped(page, layout->local_bytes),
         grouped(page, layout->capacity), layout->is_streamed ? ", so it is streamed" : "");
}

static void print_kernel(Page *page, const Kernel *kernel) {
  const char *name = html(page, kernel->name);
  markup(page, "<section id=\"kernel-%s\"><h3>%s <small><a href=\"#source-%s\">line %d</a>", name,
         name, name, kernel->at.line);
  markup(page, " &middot; <a href=\"#code-%s\">emitted code</a></small></h3>\n", name);
  if (kernel->fallback_reason)
    markup(page, "<p><b>It runs on the host:</b> %s</p>\n", html(page, kernel->fallback_reason));
  EACH (layout, page->unit->layouts)
    if (strcmp(layout->kernel->name, kernel->name) == 0) {
      draw_layout(page, layout);
      print_memory(page, layout);
    }
  markup(page, "<ul class=faint>\n");
  EACH (remark, page->unit->remarks)
    if (is_about(remark, kernel))
      markup(page, "<li>%s\n", html(page, remark->text + strlen(kernel->name) + 1));
  markup(page, "</ul></section>\n");
}

static void print_other_remarks(Page *page) {
  const char *heading = "<h2>Regions and data</h2>\n<ul>\n";
  EACH (remark, page->unit->remarks) {
    bool is_shown = false;
    EACH (kernel, page->kernels)
      is_shown = is_shown || is_about(remark, *kernel);
    if (is_shown)
      continue;
    markup(page, "%s<li>Line %d: %s\n", heading, remark->at.line, html(page, remark->text));
    heading = "";
  }
  if (!*heading)
    markup(page, "</ul>\n");
}

static void print_page(Page *page, const Output *output, const json_t *run) {
  const char *source = html(page, page->unit->source);
  const Machine *machine = page->unit->machine;
  markup(page, "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
               "<meta name=viewport content=\"width=device-width\">\n");
  markup(page, "<title>%s on %s</title>\n<style>\n%s</style>\n", source, machine->name, style);
  markup(page, "<h1>%s on %s</h1>\n<p class=faint>%s</p>\n", source, machine->name,
         html(page, machine->summary));
  if (run)
    print_run(page, run);
  markup(page, "<h2>Kernels</h2>\n%s", page->kernels.count ? "" : "<p>There are none.</p>\n");
  EACH (kernel, page->kernels)
    print_kernel(page, *kernel);
  print_other_remarks(page);
  print_listings(page, output);
}

static json_t *read_run(const Unit *unit, const char *path) {
  json_error_t error;
  json_t *run = json_load_file(path, 0, &error);
  const char *target = json_string_value(json_object_get(run, "target"));
  if (target && strcmp(target, unit->machine->name) == 0)
    return run;
  if (run)
    report_error(unit->diagnostics, (Position){.file = path},
                 "these are not the statistics of a run on %s", unit->machine->name);
  else
    report_error(unit->diagnostics, (Position){path, error.line, error.column}, "%s", error.text);
  json_decref(run);
  return NULL;
}

const char *report_page(const Unit *unit, const Output *output, const char *statistics) {
  json_t *run = statistics ? read_run(unit, statistics) : NULL;
  if (statistics && !run)
    return NULL;
  char *buffer = NULL;
  size_t bytes = 0;
  Page page = {unit->arena, unit, unit_kernels(unit), open_memstream(&buffer, &bytes)};
  if (page.stream)
    print_page(&page, output, run);
  if (!page.stream || fclose(page.stream) != 0)
    internal_fault("no memory is left for the report");
  const char *text = arena_string(unit->arena, buffer, bytes);
  free(buffer);
  json_decref(run);
  return text;
}

/* A run's counts, as a table with a row for each of the unit's kernels. */
#include "report/page.h"

#include <string.h>

static const struct {
  const char *heading, *group, *key;
} columns[] = {
    {"Bytes loaded", "bytes", "load"},
    {"Bytes stored", "bytes", "store"},
    {"Halo bytes", "bytes", "halo"},
    {"Modelled cycles", NULL, "modelled_cycles"},
};

enum { COLUMNS = COUNT_OF(columns) };

static const json_t *cell(const json_t *figures, int column) {
  const char *group = columns[column].group;
  return json_object_get(group ? json_object_get(figures, group) : figures, columns[column].key);
}

static long count_of(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

/* Another file may have a kernel of the same name. */
static const json_t *figures_of(const json_t *run, const Kernel *kernel) {
  const json_t *kernels = json_object_get(run, "kernels");
  for (size_t index = 0; index < json_array_size(kernels); index++) {
    const json_t *figures = json_array_get(kernels, index);
    const char *name = json_string_value(json_object_get(figures, "name"));
    if (name && strcmp(name, kernel->name) == 0 && count_of(figures, "line") == kernel->at.line)
      return figures;
  }
  return NULL;
}

static void print_row(Page *page, const json_t *run, const char *label, const char *launches,
                      const long *values) {
  markup(page, "<tr><th>%s<td>%s", label, launches);
  for (int column = 0; column < COLUMNS; column++)
    if (cell(run, column))
      markup(page, "<td>%s", grouped(page, values[column]));
  markup(page, "\n");
}

static void print_kernel_row(Page *page, const json_t *run, const Kernel *kernel, long *rest) {
  const json_t *figures = figures_of(run, kernel);
  long values[COLUMNS];
  for (int column = 0; column < COLUMNS; column++) {
    values[column] = json_integer_value(cell(figures, column));
    __builtin_sub_overflow(rest[column], values[column], &rest[column]);
  }
  const char *name = html(page, kernel->name);
  print_row(page, run, format(page->arena, "<a href=\"#kernel-%s\">%s</a>", name, name),
            grouped(page, count_of(figures, "launches")), values);
}

void print_run(Page *page, const json_t *run) {
  const json_t *bytes = json_object_get(run, "bytes");
  markup(page, "<h2>The run</h2>\n<p>Regions on the device: %s; on the host: %s. PEs used: %s. ",
         grouped(page, count_of(run, "device_launches")),
         grouped(page, count_of(run, "host_launches")), grouped(page, count_of(run, "pes_used")));
  markup(page, "Bytes to the device: %s; from it: %s.</p>\n",
         grouped(page, count_of(bytes, "to_device")),
         grouped(page, count_of(bytes, "from_device")));

  long totals[COLUMNS], rest[COLUMNS];
  markup(page, "<div class=scrolls><table>\n<tr><th>Kernel<th>Launches");
  for (int column = 0; column < COLUMNS; column++) {
    rest[column] = totals[column] = json_integer_value(cell(run, column));
    if (cell(run, column))
      markup(page, "<th>%s", columns[column].heading);
  }
  EACH (kernel, page->kernels)
    print_kernel_row(page, run, *kernel, rest);
  if (cell(run, 0)) {
    print_row(page, run, "Elsewhere", "", rest);
    print_row(page, run, "Total", "", totals);
  }
  markup(page, "</table></div>\n");
  if (cell(run, 0))
    markup(page, "<p class=faint>The emulator counted the bytes; the cycles are a model's. "
                 "Elsewhere stands for write-backs to global memory, launches that were queued and "
                 "run later, and other files' kernels.</p>\n");
}

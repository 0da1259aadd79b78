#include "runtime/check/races.h"

#include "runtime/cpu/threads.h"

#include <string.h>
#include <utarray.h>

/* Iterations that all store one value, as when they raise a flag, do no harm. So a second store is
   judged once its iteration has ended. */
typedef struct {
  Element element;
  Marks earlier;
  char value[32];
} Overwrite;

static struct {
  const acc2mncl_call *call;
  uint64_t first, current, end;
  UT_array overwrites;
} iterations = {.end = 1, .overwrites = {.icd = {.sz = sizeof(Overwrite)}}};

uint64_t begin_iterations(const acc2mncl_call *call) {
  uint64_t count = 1;
  for (int a = 0; a < call->kernel->axis_count; a++)
    count *= axis_length(&call->box, a);
  iterations.call = call;
  iterations.first = iterations.current = iterations.end;
  iterations.end += count;
  return iterations.first;
}

static Text counters_text(uint64_t iteration) {
  const acc2mncl_call *call = iterations.call;
  uint64_t rest = iteration - iterations.first, block = iterations.end - iterations.first;
  Text text = {""};
  for (int a = 0; a < call->kernel->axis_count; a++) {
    const char *name = call->kernel->check->counters[a];
    block /= axis_length(&call->box, a);
    if (name)
      append_text(&text, "%s%s = %ld", *text.text ? ", " : " (", name,
                  call->box.least[a] + (long)(rest / block));
    rest %= block;
  }
  if (*text.text)
    append_text(&text, ")");
  return text;
}

Text iteration_text(void) {
  return counters_text(iterations.current);
}

static _Noreturn void report_race(const Element *element, const char *verb, uint64_t other,
                                  const acc2mncl_site *other_site, const char *other_verb) {
  fail_at(element->site->file, element->site->line,
          "race on %s: this iteration%s %s it, and another%s %s it on line %d",
          element_text(element).text, iteration_text().text, verb, counters_text(other).text,
          other_verb, other_site->line);
}

static size_t compared_bytes(const acc2mncl_site *site) {
  size_t room = sizeof((Overwrite *)NULL)->value;
  return (size_t)site->bytes < room ? (size_t)site->bytes : room;
}

void end_iterations(void) {
  for (unsigned i = 0; i < utarray_len(&iterations.overwrites); i++) {
    const Overwrite *overwrite = utarray_eltptr(&iterations.overwrites, i);
    const Element *element = &overwrite->element;
    if (memcmp(element->address, overwrite->value, compared_bytes(element->site)) != 0)
      report_race(element, "writes", overwrite->earlier.writer, overwrite->earlier.store, "writes");
  }
  utarray_clear(&iterations.overwrites);
}

void acc2mncl_check_iteration(int axis_count, ...) {
  end_iterations();
  const acc2mncl_box *box = &iterations.call->box;
  uint64_t index = 0;
  va_list counters;
  va_start(counters, axis_count);
  for (int a = 0; a < axis_count; a++)
    index = index * axis_length(box, a) + (va_arg(counters, long) - box->least[a]);
  va_end(counters);
  iterations.current = iterations.first + index;
}

static bool is_rival(uint64_t iteration, const acc2mncl_site *its_site, const acc2mncl_site *site) {
  return iteration >= iterations.first && iteration != iterations.current &&
         !iterations.call->box.in_order && !(its_site->action & site->action & ACC2MNCL_ATOMICALLY);
}

static void judge_conflict(const Marks *marks, Element element) {
  const acc2mncl_site *site = element.site;
  if (site->action & ACC2MNCL_LOADS && is_rival(marks->writer, marks->store, site))
    report_race(&element, "reads", marks->writer, marks->store, "writes");
  if (is_rival(marks->first_reader, marks->load, site))
    report_race(&element, "writes", marks->first_reader, marks->load, "reads");
  Overwrite overwrite = {element, *marks, ""};
  memcpy(overwrite.value, element.address, compared_bytes(site));
  utarray_push_back(&iterations.overwrites, &overwrite);
}

bool mark_access(Shadow *shadow, const Element *element) {
  const acc2mncl_site *site = element->site;
  Marks *marks = marks_for(shadow, element->address, site->bytes);
  const Marks *end = marks + (site->bytes >> shadow->granule_log);
  bool stores = site->action & ACC2MNCL_STORES, is_first_store = false;
  for (; marks < end; marks++) {
    if (is_rival(marks->writer, marks->store, site) ||
        (stores && is_rival(marks->first_reader, marks->load, site)))
      judge_conflict(marks, *element);
    if (site->action & ACC2MNCL_LOADS && marks->first_reader < iterations.first) {
      marks->first_reader = iterations.current;
      marks->load = site;
    }
    if (stores) {
      is_first_store |= marks->writer < iterations.first;
      marks->writer = iterations.current;
      marks->store = site;
    }
  }
  return is_first_store;
}

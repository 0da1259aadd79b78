/* A launch is rehearsed on the device's own memory by the kernel's serial copy, which reports each
   access here. The stores are then undone, and the target runs the launch as it always would. */
#include "runtime/check/copies.h"
#include "runtime/check/journal.h"
#include "runtime/check/races.h"
#include "runtime/core/footprint.h"
#include "runtime/cpu/threads.h"

#include <stdlib.h>
#include <string.h>
#include <utarray.h>

typedef struct {
  const char *base;
  Shadow *shadow;
} Argument;

static struct {
  uint64_t launch;
  Argument *arguments; /* the pointers to device data, then one with no shadow */
  const char *stack_top;
  UT_array shadows; /* all that it has used */
  void **partials;
} rehearsal = {.shadows = {.icd = {.sz = sizeof(Shadow *)}}};

static Shadow *join_rehearsal(Buffer *buffer) {
  Shadow *shadow = shadow_of(buffer);
  if (shadow->last_launch != rehearsal.launch) {
    shadow->last_launch = rehearsal.launch;
    claim_bytes(buffer, buffer->start, buffer->bytes, INTENT_READ);
    utarray_push_back(&rehearsal.shadows, &shadow);
  }
  return shadow;
}

static bool holds(const Buffer *buffer, const char *address, size_t bytes) {
  return encloses(bytes_at(buffer->start, buffer->bytes), bytes_at(address, bytes));
}

static const char *verb_of(const acc2mncl_site *site) {
  return site->action & ACC2MNCL_STORES ? "written" : "read";
}

static _Noreturn void report_overrun(const Buffer *buffer, const Element *element) {
  const acc2mncl_site *site = element->site;
  fail_at(site->file, site->line,
          "%s is %s%s outside the part of '%s' that is on the device, %s to %s",
          element_text(element).text, verb_of(site), iteration_text().text, buffer->name,
          neighbour_text(element, buffer->start).text,
          neighbour_text(element, buffer->start + buffer->bytes - 1).text);
}

/* NULL for memory that is not the device's. `missed` is then the buffer that `base` means, if any.
 */
static Shadow *locate(const char *base, const char *address, size_t bytes, const Buffer **missed) {
  for (const Argument *argument = rehearsal.arguments; argument->shadow; argument++)
    if (argument->base == base) {
      *missed = argument->shadow->buffer;
      if (holds(*missed, address, bytes))
        return argument->shadow;
    }
  if (*missed)
    return NULL;
  Buffer *buffer = find_buffer(bytes_at(address, bytes));
  if (buffer && holds(buffer, address, bytes))
    return join_rehearsal(buffer);
  *missed = buffer ? buffer : find_buffer(bytes_at(base, 1));
  for (const Argument *argument = rehearsal.arguments; argument->shadow && !*missed; argument++)
    if (holds(argument->shadow->buffer, address, bytes))
      return argument->shadow;
  return NULL;
}

static void check_row(const Element *element) {
  const acc2mncl_site *site = element->site;
  if (leaves_its_row(element))
    fail_at(site->file, site->line, "%s is %s%s beyond the bounds of a dimension, and lands on %s",
            element_text(element).text, verb_of(site), iteration_text().text,
            neighbour_text(element, element->address).text);
}

static void check_load(Shadow *shadow, const Element *element) {
  const acc2mncl_site *site = element->site;
  /* A struct may be copied with only some of its members set. */
  const char *fault = NULL;
  if (!find_state(shadow, element->address, site->bytes, BYTE_DEFINED, BYTE_DEFINED))
    fault = "was never written there; it may need 'copyin' or 'update device'";
  else if (has_host_changed(shadow, element->address, site->bytes))
    fault = "the host has changed its copy since, and no 'update device' followed";
  if (fault)
    fail_at(site->file, site->line, "%s is read on the device%s, but %s",
            element_text(element).text, iteration_text().text, fault);
  note_use(shadow, element->address, site->bytes);
}

static void check_device_access(Shadow *shadow, const Element *element) {
  const acc2mncl_site *site = element->site;
  check_row(element);
  if (site->action & ACC2MNCL_LOADS)
    check_load(shadow, element);
  if (mark_access(shadow, element))
    record_store(site, shadow, (char *)element->address);
  if (!(site->action & ACC2MNCL_STORES))
    return;
  note_device_store(shadow, element->address, site->bytes, BYTE_UNUSED);
  if (shadow->sample.site != site)
    shadow->sample = *element;
}

static bool is_kernels_own(const char *address) {
  return address > (char *)__builtin_frame_address(0) && address < rehearsal.stack_top;
}

void *acc2mncl_check_access(const acc2mncl_site *site, const void *base, const void *address, ...) {
  if (is_kernels_own(address))
    return (void *)address;
  va_list subscripts;
  va_start(subscripts, address);
  Element element = read_element(site, address, subscripts);
  va_end(subscripts);
  const Buffer *missed = NULL;
  Shadow *shadow = locate(base, address, site->bytes, &missed);
  if (shadow)
    check_device_access(shadow, &element);
  else if (missed)
    report_overrun(missed, &element);
  else if (site->action & ACC2MNCL_STORES)
    record_store(site, NULL, (char *)address);
  return (void *)address;
}

static void run_serially(const acc2mncl_call *call, Buffer *const *buffers, void *const *partials) {
  rehearsal.launch = begin_iterations(call);
  rehearsal.stack_top = __builtin_frame_address(0);
  Argument *next = rehearsal.arguments =
      allocate((call->kernel->parameter_count + 1) * sizeof *next);
  for (int p = 0; p < call->kernel->parameter_count; p++)
    if (buffers[p])
      *next++ = (Argument){(char *)pointer_argument(call, p), join_rehearsal(buffers[p])};
  current_place = PLACE_DEVICE;
  call->kernel->check->run(call->arguments, &call->box, partials);
  current_place = PLACE_HOST_CODE;
  end_iterations();
  free(rehearsal.arguments);
}

bool rehearse_launch(const Launch *launch, Buffer *const *buffers) {
  const acc2mncl_call *call = launch->call;
  const struct acc2mncl_check *check = call->kernel->check;
  is_in_launch = true;
  drain_device();
  if (!check || check->calls_outside) {
    visit_buffers((Interval){0, UINTPTR_MAX}, trust_buffer, NULL);
    if (check) {
      claim_all_buffers();
      run_serially(call, buffers, launch->partials);
      clear_journal();
    }
    return check;
  }
  rehearsal.partials = create_partials(call, 1);
  run_serially(call, buffers, rehearsal.partials);
  undo_stores();
  return false;
}

void compare_with_rehearsal(const Launch *launch) {
  for (unsigned i = 0; i < utarray_len(&rehearsal.shadows); i++) {
    Buffer *buffer = (*(Shadow **)utarray_eltptr(&rehearsal.shadows, i))->buffer;
    claim_bytes(buffer, buffer->start, buffer->bytes, INTENT_READ);
  }
  compare_stores();
  if (rehearsal.partials)
    compare_results(launch, rehearsal.partials);
  free(rehearsal.partials);
  rehearsal.partials = NULL;
  utarray_clear(&rehearsal.shadows);
  clear_journal();
  is_in_launch = false;
}

/* A launch: finds each pointer's data on the device, checks what the compiler could not prove, and
   has the target run the kernel or else runs it on the host. */
#include "runtime/check/hooks.h"
#include "runtime/core/footprint.h"
#include "runtime/core/memory.h"
#include "runtime/core/scope.h"
#include "runtime/core/statistics.h"
#include "runtime/cpu/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a launch knows of one pointer argument. */
typedef struct {
  Interval footprint; /* of all its operands, in the caller's addresses */
  bool is_unbounded;  /* it may be used beyond that */
  unsigned flags;     /* of all its operands */
  Translation translation;
  bool is_borrowed; /* it owns a buffer that stands for unmapped host memory */
} Pointer;

typedef struct {
  const acc2mncl_kernel *kernel;
  UT_hash_handle hh;
} Warned;

static void describe_pointers(const acc2mncl_call *call, Pointer *pointers) {
  memset(pointers, 0, call->kernel->parameter_count * sizeof *pointers);
  for (int o = 0; o < call->operand_count; o++) {
    const acc2mncl_operand *operand = &call->operands[o];
    Pointer *pointer = &pointers[operand->parameter];
    pointer->flags |= operand->flags;
    if (has_footprint(call, operand))
      pointer->footprint = interval_around(pointer->footprint, footprint_of(call, operand));
    else
      pointer->is_unbounded = true;
  }
  for (int p = 0; p < call->kernel->parameter_count; p++)
    if (!pointers[p].flags && call->kernel->needs & ACC2MNCL_NEEDS_POINTERS)
      pointers[p].is_unbounded = true;
}

/* With no footprint to go by, the region's own clauses know best. */
static Translation translate_bare_pointer(acc2mncl_scope *scope, uintptr_t address) {
  EACH (Span, span, &scope->spans)
    if (span->base == address && span->mapping)
      return (Translation){span->mapping->buffer, span->mapping->distance};
  Translation translation = translate_pointer(address, (Interval){0});
  /* A pointer just past the end of an array. */
  return translation.buffer ? translation : translate_pointer(address - 1, (Interval){0});
}

static bool is_to_borrow(const Pointer *pointer) {
  return !pointer->translation.buffer && !pointer->is_unbounded &&
         !is_empty_interval(pointer->footprint);
}

/* Unmapped data is on the device for this launch. Pointers that overlap share one buffer. */
static void borrow_host_memory(const acc2mncl_call *call, Pointer *pointers, int owner) {
  int count = call->kernel->parameter_count;
  Interval whole = pointers[owner].footprint;
  for (int round = 0; round < count; round++)
    for (int p = 0; p < count; p++)
      if (is_to_borrow(&pointers[p]) && intervals_overlap(whole, pointers[p].footprint))
        whole = interval_around(whole, pointers[p].footprint);
  Buffer *buffer = borrow_buffer(call->kernel->parameters[owner].name, whole);
  for (int p = 0; p < count; p++)
    if (is_to_borrow(&pointers[p]) && intervals_overlap(whole, pointers[p].footprint)) {
      pointers[p].translation.buffer = buffer;
      pointers[owner].flags |= pointers[p].flags;
    }
  pointers[owner].is_borrowed = true;
  core_counts.to_device_bytes += (long)buffer->bytes;
}

static void return_host_memory(const Pointer *pointer) {
  Buffer *buffer = pointer->translation.buffer;
  /* Even memory that was only read is the host's to change from now on. */
  claim_bytes(buffer, buffer->start, buffer->bytes, INTENT_UPDATE);
  if (pointer->flags & ACC2MNCL_WRITTEN)
    core_counts.from_device_bytes += (long)buffer->bytes;
  remove_buffer_user(buffer);
}

static bool copies_footprints(void) {
  return device.machine->local_bytes || device.wrap;
}

/* Makes the arguments device addresses. Returns the name of one that has none, or NULL. */
static const char *translate_arguments(acc2mncl_scope *scope, acc2mncl_call *call,
                                       Pointer *pointers) {
  const acc2mncl_kernel *kernel = call->kernel;
  const char *stranded = NULL;
  for (int p = 0; p < kernel->parameter_count; p++) {
    Pointer *pointer = &pointers[p];
    uintptr_t address = kernel->parameters[p].is_pointer ? pointer_argument(call, p) : 0;
    if (!address) {
      pointer->footprint = (Interval){0};
      continue;
    }
    pointer->translation = is_empty_interval(pointer->footprint)
                               ? translate_bare_pointer(scope, address)
                               : translate_pointer(address, pointer->footprint);
    set_pointer_argument(call, p, address + pointer->translation.distance);
    /* A footprint may be far larger than what the kernel's conditions let it use. */
    if (is_to_borrow(pointer) && copies_footprints() && !memory_exists(pointer->footprint))
      pointer->is_unbounded = true;
    if (!pointer->translation.buffer && pointer->is_unbounded)
      stranded = kernel->parameters[p].name;
  }
  for (int p = 0; p < kernel->parameter_count; p++)
    if (is_to_borrow(&pointers[p]))
      borrow_host_memory(call, pointers, p);
  return stranded;
}

static void locate_operands(const acc2mncl_call *call, const Pointer *pointers, Location *locations,
                            Interval *touched) {
  for (int o = 0; o < call->operand_count; o++) {
    const acc2mncl_operand *operand = &call->operands[o];
    Buffer *buffer = pointers[operand->parameter].translation.buffer;
    touched[o] = buffer ? bytes_at(buffer->start, buffer->bytes) : (Interval){0, UINTPTR_MAX};
    if (has_footprint(call, operand))
      touched[o] = common_part(touched[o], footprint_of(call, operand));
    char *origin = (char *)pointer_argument(call, operand->parameter);
    if (buffer && !is_empty_interval(touched[o]))
      locations[o] = (Location){buffer, origin, (char *)touched[o].first, (char *)touched[o].end};
    else
      locations[o] = (Location){.origin = origin};
  }
}

bool is_first_notice(const acc2mncl_kernel *kernel) {
  static Warned *warned;
  Warned *entry;
  HASH_FIND_PTR(warned, &kernel, entry);
  if (entry)
    return false;
  entry = allocate(sizeof *entry);
  entry->kernel = kernel;
  HASH_ADD_PTR(warned, kernel, entry);
  return true;
}

void report_fallback(const acc2mncl_unit *unit, const acc2mncl_kernel *kernel, const char *reason) {
  if (unit->require_offload)
    fail_at(kernel->file, kernel->line, "this loop cannot run on %s: %s", device.machine->name,
            reason);
  if (is_first_notice(kernel))
    warn_at(kernel->file, kernel->line, "this loop runs on the host: %s", reason);
}

static void fall_back(acc2mncl_scope *scope, const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  scope->has_fallen_back = true;
  if (may_touch_anything(call))
    claim_all_buffers();
  for (int o = 0; o < call->operand_count; o++) {
    const Location *location = &launch->locations[o];
    if (location->buffer)
      claim_bytes(location->buffer, location->first, location->end - location->first,
                  call->operands[o].flags & ACC2MNCL_WRITTEN ? INTENT_UPDATE : INTENT_READ);
  }
  run_on_threads(launch, PLACE_DEVICE);
}

/* Returns whether the target took the launch. */
static bool offer_to_target(const acc2mncl_scope *scope, const Launch *launch,
                            const char *stranded) {
  const acc2mncl_kernel *kernel = launch->call->kernel;
  char text[256];
  /* The compiler has already said why. */
  if (!kernel->device && device.machine->local_bytes)
    return false;
  if (stranded)
    snprintf(text, sizeof text, "'%s' is not on the device and its extent is unknown", stranded);
  const char *refusal = stranded ? text : device.target->run(launch);
  if (refusal)
    report_fallback(scope->unit, kernel, refusal);
  return !refusal;
}

static void note_stores(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  if (may_touch_anything(call))
    define_all_buffers();
  for (int o = 0; o < call->operand_count; o++)
    if (launch->locations[o].buffer && call->operands[o].flags & ACC2MNCL_WRITTEN)
      launch->locations[o].buffer->is_undefined = false;
}

static bool rehearse(const Launch *launch, const Pointer *pointers) {
  Buffer *buffers[launch->call->kernel->parameter_count + 1];
  for (int p = 0; p < launch->call->kernel->parameter_count; p++)
    buffers[p] = pointers[p].translation.buffer;
  return rehearse_launch(launch, buffers);
}

static void run_call(acc2mncl_scope *scope, acc2mncl_call *call, void *const *partials) {
  const acc2mncl_kernel *kernel = call->kernel;
  Pointer pointers[kernel->parameter_count + 1];
  Location locations[call->operand_count + 1];
  Interval touched[call->operand_count + 1];
  describe_pointers(call, pointers);
  const char *stranded = scope->is_on_host ? NULL : translate_arguments(scope, call, pointers);
  locate_operands(call, pointers, locations, touched);
  if (kernel->is_speculative && !speculation_holds(call, touched))
    call->box.in_order = true;
  call->box.may_repeat = has_distinct_operands(call, touched);
  Launch launch = {call, locations, partials};
  if (scope->is_on_host) {
    run_on_threads(&launch, PLACE_HOST_DEVICE);
    return;
  }
  DeviceCounts before = device_counts;
  bool is_offloaded =
      (is_checking && rehearse(&launch, pointers)) || offer_to_target(scope, &launch, stranded);
  count_launch(kernel, is_offloaded, before);
  trace((Site){kernel->file, kernel->line}, "%s launched on %s%s", kernel->name,
        is_offloaded ? device.machine->name : "the host", call->box.in_order ? ", in order" : "");
  if (!is_offloaded)
    fall_back(scope, &launch);
  if (is_checking)
    compare_with_rehearsal(&launch);
  note_stores(&launch);
  for (int p = 0; p < kernel->parameter_count; p++)
    if (pointers[p].is_borrowed)
      return_host_memory(&pointers[p]);
}

void acc2mncl_launch(acc2mncl_scope *scope, acc2mncl_call *call) {
  for (int a = 0; a < call->kernel->axis_count; a++)
    if (call->box.least[a] > call->box.greatest[a])
      return;
  void **partials = create_partials(call, 1);
  lock_runtime();
  run_call(scope, call, partials);
  unlock_runtime();
  for (int r = 0; r < call->result_count; r++) {
    const acc2mncl_result *result = &call->results[r];
    if (result->op == ACC2MNCL_PICK)
      set_identity(result, result->variable);
    combine(result, result->variable, partials[r]);
  }
  free(partials);
}

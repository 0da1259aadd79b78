/* The nodes as a target that wraps the real one, and the loop in which ranks above 0 serve it. */
#include "runtime/core/device.h"
#include "runtime/core/footprint.h"
#include "runtime/core/statistics.h"
#include "runtime/mpi/queue.h"

#include <stdlib.h>
#include <unistd.h>

static pid_t host_process;

static void sum_over_nodes(void *figure, MPI_Datatype type, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, figure, 1, type, operation, MPI_COMM_WORLD);
}

static void stop(void) {
  long *const sums[] = {&device_counts.pes_used,    &device_counts.load_bytes,
                        &device_counts.store_bytes, &device_counts.halo_bytes,
                        &node_counts.bytes,         &node_counts.halo_bytes,
                        &node_counts.messages};
  for (size_t index = 0; index < sizeof sums / sizeof *sums; index++)
    sum_over_nodes(sums[index], MPI_LONG, MPI_SUM);
  sum_over_nodes(&core_counts.host_regions, MPI_LONG, MPI_MAX);
  sum_over_nodes(&device_counts.peak_local_bytes, MPI_LONG, MPI_MAX);
  sum_over_nodes(&device_counts.modelled_cycles, MPI_DOUBLE, MPI_MAX);
  MPI_Finalize();
}

static void carry_out(const Order *order) {
  run_queued_tasks();
  if (order->kind == ORDER_CLAIM)
    bring_home(find_array(order->array), (long)order->offset, (long)order->bytes, order->intent);
  else if (order->kind == ORDER_RELEASE)
    forget_array(find_array(order->array));
  else if (nodes.unit && nodes.unit->target->drain)
    nodes.unit->target->drain();
  if (order->kind == ORDER_DRAIN)
    MPI_Barrier(MPI_COMM_WORLD);
  else if (order->kind == ORDER_STOP)
    stop();
}

static bool has_unfinished_launches;

static void give_order(Order order) {
  broadcast_order(order, NULL);
  carry_out(&order);
}

static void claim_from_nodes(const Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  if (!nodes.own && find_array((ArrayName)buffer))
    give_order((Order){.kind = ORDER_CLAIM, (ArrayName)buffer, offset, bytes, intent});
}

static void yield_from_nodes(Buffer *buffer, size_t offset, size_t bytes, Intent intent) {
  claim_from_nodes(buffer, offset, bytes, intent);
  nodes.unit->target->yield(buffer, offset, bytes, intent);
}

static void release_from_nodes(Buffer *buffer) {
  if (!nodes.own && find_array((ArrayName)buffer))
    give_order((Order){.kind = ORDER_RELEASE, (ArrayName)buffer});
  nodes.unit->target->release(buffer);
}

static void drain_nodes(void) {
  if (has_unfinished_launches)
    give_order((Order){.kind = ORDER_DRAIN});
  else if (nodes.unit->target->drain)
    nodes.unit->target->drain();
  has_unfinished_launches = false;
}

static const char *run_on_first_node(const Launch *launch) {
  const acc2mncl_call *call = launch->call;
  for (const SpreadArray *array = first_array(); array && may_touch_anything(call);
       array = array->hh.next)
    claim_from_nodes(array->home.buffer, 0, array->bytes, INTENT_UPDATE);
  for (int index = 0; index < call->operand_count; index++) {
    const Location *location = &launch->locations[index];
    if (location->buffer)
      claim_from_nodes(location->buffer, location->first - location->buffer->start,
                       location->end - location->first,
                       call->operands[index].flags & ACC2MNCL_WRITTEN ? INTENT_UPDATE
                                                                      : INTENT_READ);
  }
  return nodes.unit->target->run(launch);
}

static const char *run_on_nodes(const Launch *launch) {
  const acc2mncl_kernel *kernel = launch->call->kernel;
  const char *obstacle = kernel->node_kernel ? obstacle_to_sharing(launch) : NULL;
  if (obstacle && is_first_notice(kernel->node_kernel))
    warn_at(kernel->file, kernel->line, "this loop runs on one node: %s", obstacle);
  if (obstacle || !kernel->node_kernel)
    return run_on_first_node(launch);
  Order order = {.kind = ORDER_LAUNCH};
  TaskMessage *message = describe_launch(launch, &order.payload_bytes);
  broadcast_order(order, message);
  queue_task(create_task(message), launch->partials);
  has_unfinished_launches = true;
  return NULL;
}

static const acc2mncl_target *wrap_target(const acc2mncl_unit *unit) {
  static const acc2mncl_target target = {.run = run_on_nodes,
                                         .yield = yield_from_nodes,
                                         .release = release_from_nodes,
                                         .drain = drain_nodes};
  nodes.unit = unit;
  if (!nodes.own) {
    Reference reference = {0};
    refer_to(&reference, unit);
    broadcast_order((Order){ORDER_OPEN, .payload_bytes = sizeof reference}, &reference);
  }
  return &target;
}

static _Noreturn void serve(void) {
  unsetenv("ACC2MNCL_STATS");
  lock_runtime();
  for (Order order = {0}; order.kind != ORDER_STOP;) {
    void *payload = receive_order(&order);
    if (order.kind == ORDER_LAUNCH) {
      queue_task(create_task(payload), NULL);
      continue;
    }
    if (order.kind == ORDER_OPEN)
      open_device(referent(payload), (Site){0});
    else
      carry_out(&order);
    free(payload);
  }
  exit(0);
}

/* This runs before the program's own constructors, so only rank 0 sees any of the program. */
__attribute__((constructor)) static void join_job(void) {
  int threading;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_size(MPI_COMM_WORLD, &nodes.count);
  MPI_Comm_rank(MPI_COMM_WORLD, &nodes.own);
  node_counts.count = nodes.count;
  device.wrap = wrap_target;
  if (nodes.own)
    serve();
  host_process = getpid();
}

/* After an error the lock is still held. Leaving without MPI_Finalize then ends the whole job. */
__attribute__((destructor(102))) static void leave_job(void) {
  if (getpid() != host_process || !try_lock_runtime())
    return;
  give_order((Order){.kind = ORDER_STOP});
  has_unfinished_launches = false;
  unlock_runtime();
}

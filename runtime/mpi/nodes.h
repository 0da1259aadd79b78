/* The job's nodes. Rank 0 runs the host program and broadcasts orders; every rank, rank 0 too,
   then carries them out in the same way, so all of them know where everything is. */
#ifndef RUNTIME_MPI_NODES_H
#define RUNTIME_MPI_NODES_H

#include "runtime/core/services.h"

#include <stdint.h>

typedef struct {
  int count, own;
  const acc2mncl_unit *unit; /* names the target that drives this node's device */
} Nodes;

extern Nodes nodes;

typedef enum {
  ORDER_OPEN,
  ORDER_LAUNCH,
  ORDER_CLAIM,
  ORDER_RELEASE,
  ORDER_DRAIN,
  ORDER_STOP
} OrderKind;

/* Rank 0's address of a Buffer names it on every node. */
typedef uintptr_t ArrayName;

typedef struct {
  OrderKind kind;
  ArrayName array; /* this and the next three for ORDER_CLAIM and ORDER_RELEASE */
  size_t offset, bytes;
  Intent intent;
  size_t payload_bytes;
} Order;

/* An object of the program or of a library, which each process has at another address. */
enum { LONGEST_IMAGE_PATH = 1024 };
typedef struct {
  uintptr_t offset;
  char image[LONGEST_IMAGE_PATH];
} Reference;

void refer_to(Reference *reference, const void *object);
const void *referent(const Reference *reference);

/* For rank 0. */
void broadcast_order(Order order, const void *payload);
/* For the others. The caller frees the payload. */
void *receive_order(Order *order);

#endif

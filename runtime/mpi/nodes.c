#include "runtime/mpi/nodes.h"

#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <stdio.h>

Nodes nodes;

void refer_to(Reference *reference, const void *object) {
  Dl_info information;
  struct link_map *image = NULL;
  if (!dladdr1(object, &information, (void **)&image, RTLD_DL_LINKMAP) ||
      snprintf(reference->image, sizeof reference->image, "%s", image->l_name) >=
          LONGEST_IMAGE_PATH)
    fail_at(NULL, 0, "cannot name a kernel to the other nodes");
  reference->offset = (uintptr_t)object - image->l_addr;
}

const void *referent(const Reference *reference) {
  void *handle = dlopen(*reference->image ? reference->image : NULL, RTLD_LAZY);
  struct link_map *image;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &image) != 0)
    fail_at(NULL, 0, "node %d cannot load %s: %s", nodes.own, reference->image, dlerror());
  return (const void *)(image->l_addr + reference->offset);
}

void broadcast_order(Order order, const void *payload) {
  MPI_Bcast(&order, sizeof order, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (order.payload_bytes)
    MPI_Bcast((void *)payload, (int)order.payload_bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

void *receive_order(Order *order) {
  MPI_Bcast(order, sizeof *order, MPI_BYTE, 0, MPI_COMM_WORLD);
  void *payload = allocate(order->payload_bytes);
  if (order->payload_bytes)
    MPI_Bcast(payload, (int)order->payload_bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
  return payload;
}

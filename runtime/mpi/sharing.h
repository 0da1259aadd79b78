/* Shares a task's iterations among the nodes so that each writes what it owns. */
#ifndef RUNTIME_MPI_SHARING_H
#define RUNTIME_MPI_SHARING_H

#include "runtime/mpi/task.h"

/* Sets the task's partition: that of an array's blocks if one serves, else the least halo cost. */
void share_iterations(NodeTask *task);
/* Whether the operand can use its array's blocks as they are. If so, sets `reach` and `wraps`. */
bool fits_blocks(const NodeTask *task, OperandUse *use);
/* Whether the array could be laid out so that it does, and how. */
bool plan_blocks(const NodeTask *task, const OperandUse *use, Blocking *blocking);
/* Whether the cells that the operand uses differ from node to node. */
bool follows_partition(const NodeTask *task, const TaskOperand *operand);

#endif

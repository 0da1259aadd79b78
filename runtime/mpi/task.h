/* A launch as rank 0 broadcasts it, and what each node works out from that. */
#ifndef RUNTIME_MPI_TASK_H
#define RUNTIME_MPI_TASK_H

#include "runtime/mpi/arrays.h"

enum { LONGEST_LABEL = 64 };

typedef struct {
  ArrayName array; /* 0 if the operand touches nothing */
  char label[LONGEST_LABEL];
  long array_bytes, origin; /* the offset of subscripts 0 */
  bool is_undefined;
  bool has_node_clause;
  long written_parts[ACC2MNCL_MAX_RANK]; /* by that clause, or 0 */
  unsigned flags;
  long element_bytes;
  int rank;
  acc2mncl_dimension dimensions[ACC2MNCL_MAX_RANK]; /* irregular ones have bounds too */
} TaskOperand;

/* Followed by the results, and then by the launch's block of arguments. */
typedef struct {
  Reference kernel;
  acc2mncl_box box;
  int operand_count, result_count;
  TaskOperand operands[];
} TaskMessage;

/* An operand as coordinates of its whole array, if its dimensions nest as an array's do. */
typedef struct {
  CellGrid grid;
  Box whole;
  long base[ACC2MNCL_MAX_RANK]; /* coordinate = subscript + base */
} ArrayView;

typedef struct {
  const TaskOperand *operand;
  SpreadArray *array;
  bool has_view;
  ArrayView view;
  bool is_in_blocks; /* else it reads a replica */
  Depth reach;       /* from an iteration's block into the array's halo */
  bool wraps;
  bool renews; /* it overwrites every cell that has changed since the last exchange */
  const Replica *replica;
} OperandUse;

typedef struct NodeTask {
  struct NodeTask *previous, *next;
  TaskMessage *message;
  const acc2mncl_kernel *kernel;
  Box iterations;
  Partition partition; /* of the iterations */
  Depth extra;         /* iterations beyond a node's own, which spare it an exchange */
  OperandUse uses[];
} NodeTask;

/* For rank 0: why the nodes cannot share the launch, or NULL. */
const char *obstacle_to_sharing(const Launch *launch);
/* The caller frees the message. */
TaskMessage *describe_launch(const Launch *launch, size_t *bytes);

/* Takes the message over. */
NodeTask *create_task(TaskMessage *message);
void free_task(NodeTask *task);
acc2mncl_result *results_of(const TaskMessage *message);

/* The subscripts that these iterations use. */
Box subscripts_used(const TaskOperand *operand, const Box *iterations);
/* Runs the iterations on this node's device. */
void run_on_node(const NodeTask *task, const Box *iterations, void *const *partials);

#endif

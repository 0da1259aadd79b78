/* The memory that a call's operands cover, from its arguments as they stand. */
#ifndef RUNTIME_CORE_FOOTPRINT_H
#define RUNTIME_CORE_FOOTPRINT_H

#include "acc2mncl_kernel.h"
#include "runtime/core/intervals.h"

uintptr_t pointer_argument(const acc2mncl_call *call, int parameter);
void set_pointer_argument(acc2mncl_call *call, int parameter, uintptr_t value);

/* Whether the kernel may use memory that its operands do not describe. */
bool may_touch_anything(const acc2mncl_call *call);

/* An irregular dimension of unknown extent has no bounds. */
bool is_unbounded(const acc2mncl_dimension *dimension);
long lowest_subscript(const acc2mncl_dimension *dimension);
long highest_subscript(const acc2mncl_dimension *dimension);

bool has_footprint(const acc2mncl_call *call, const acc2mncl_operand *operand);
/* Only for an operand that has one. */
Interval footprint_of(const acc2mncl_call *call, const acc2mncl_operand *operand);

/* Whether each iteration uses its own cell of both operands, and that is the same cell. */
bool are_same_cells(const acc2mncl_call *call, const acc2mncl_operand *a,
                    const acc2mncl_operand *b);
/* Whether no written operand can overlap any other. `touched` has one entry an operand. */
bool has_distinct_operands(const acc2mncl_call *call, const Interval *touched);
/* Whether a speculative kernel's iterations are independent. */
bool speculation_holds(const acc2mncl_call *call, const Interval *touched);

#endif

/* The C library functions that every target has, or can build. */
#ifndef IR_LIBRARY_H
#define IR_LIBRARY_H

#include "ir/tree.h"

/* A function of math.h or complex.h, or `abs`, that takes only numbers and has no effects. */
bool is_math_function(const Function *function);
/* Its name without the suffix for its precision: "sqrt" for `sqrtf`. NULL for other functions. */
const char *math_generic_name(const Function *function);

#endif

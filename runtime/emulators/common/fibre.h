/* A fibre is a function with a stack of its own that can stop part-way, as an emulated PE does
   when it waits for others. */
#ifndef RUNTIME_EMULATORS_COMMON_FIBRE_H
#define RUNTIME_EMULATORS_COMMON_FIBRE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Fibre Fibre;

/* The first `fibre_resume` calls the body. A guard page lies below the stack. */
Fibre *fibre_create(size_t stack_bytes, void (*body)(void *), void *argument);
/* The fibre need not have finished. */
void fibre_destroy(Fibre *fibre);
/* Makes the next `fibre_resume` call the body afresh. */
void fibre_restart(Fibre *fibre);

/* Runs the fibre until it yields or finishes. */
void fibre_resume(Fibre *fibre);
/* Called by the running fibre. */
void fibre_yield(Fibre *fibre);
bool fibre_is_finished(const Fibre *fibre);

/* The stack grows down from its top. */
char *fibre_stack_bottom(const Fibre *fibre);
char *fibre_stack_top(const Fibre *fibre);

/* Thousands of PEs can share one fibre: what a yielded one has on the stack is put aside, and put
   back before it resumes. The image is a copy of the topmost `fibre_image_bytes` of the stack. */
size_t fibre_image_bytes(const Fibre *fibre);
void fibre_save(Fibre *fibre, void *image);
void fibre_restore(Fibre *fibre, const void *image, size_t bytes);

#endif

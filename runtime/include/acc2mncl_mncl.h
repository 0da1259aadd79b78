/* Launches a hand-written MNCL kernel from host code. */
#ifndef ACC2MNCL_MNCL_H
#define ACC2MNCL_MNCL_H

/* Runs `call(arguments)` on every PE of a grid with these extents, and returns when all are done.
   `call` passes the arguments on to the kernel, whose __global pointers are device addresses, as
   `host_data use_device` gives them. The kernel has all of each PE's memory to itself. */
__attribute__((visibility("default"))) void
acc2mncl_launch_mncl(void (*call)(void *const *arguments), void *const *arguments, int rank,
                     const long *extents);

#endif

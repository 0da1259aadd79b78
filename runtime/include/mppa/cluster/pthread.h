/* Threads inside a cluster, one for each PE. Only cluster programs have this folder on their
   include path, where it takes the place of the host's threads. */
#ifndef ACC2MNCL_CLUSTER_PTHREAD_H
#define ACC2MNCL_CLUSTER_PTHREAD_H

/* The host's C library declares the types in several headers, so it must come before the names
   are taken over. */
#include <sys/types.h>

#pragma GCC visibility push(default)

#define pthread_t acc2mncl_pe_thread
#define pthread_barrier_t acc2mncl_pe_barrier
#define pthread_create acc2mncl_pe_create
#define pthread_join acc2mncl_pe_join
#define pthread_barrier_init acc2mncl_pe_barrier_init
#define pthread_barrier_wait acc2mncl_pe_barrier_wait

typedef int pthread_t;
typedef struct {
  unsigned count, arrived;
  long long passes;
} pthread_barrier_t;

int pthread_create(pthread_t *thread, const void *attributes, void *(*body)(void *),
                   void *argument);
int pthread_join(pthread_t thread, void **result);
int pthread_barrier_init(pthread_barrier_t *barrier, const void *attributes, unsigned count);
int pthread_barrier_wait(pthread_barrier_t *barrier);

#pragma GCC visibility pop
#endif

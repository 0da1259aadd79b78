/* The OpenMP calls that the runtime makes. <omp.h> belongs to one compiler, so that other tools
   cannot read the sources if they include it. */
#ifndef RUNTIME_CORE_OPENMP_H
#define RUNTIME_CORE_OPENMP_H

#pragma GCC visibility push(default)
int omp_get_max_threads(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
#pragma GCC visibility pop

#endif

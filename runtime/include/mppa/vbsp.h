/* Bostan's identifiers and cache maintenance. Kalray's compiler has the builtins built in. */
#ifndef ACC2MNCL_VBSP_H
#define ACC2MNCL_VBSP_H

#pragma GCC visibility push(default)

int __k1_get_cluster_id(void);
int __k1_get_cpu_id(void);

/* A writer purges and then fences; a reader invalidates. */
void __builtin_k1_wpurge(void);
void __builtin_k1_fence(void);
void __builtin_k1_dinval(void);
/* Adds atomically, past the cache, and returns the old value. */
long long __builtin_k1_afdau(long long *counter, long long addend);

#pragma GCC visibility pop
#endif

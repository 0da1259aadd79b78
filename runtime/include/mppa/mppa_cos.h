/* Coolidge's identifiers and cache maintenance under ClusterOS. */
#ifndef ACC2MNCL_MPPA_COS_H
#define ACC2MNCL_MPPA_COS_H

#pragma GCC visibility push(default)

int mppa_cos_get_cluster_id(void);
int mppa_cos_get_pe_id(void);

/* A writer fences; a reader invalidates. */
void __builtin_kvx_fence(void);
void acc2mncl_cos_dinval(void);
#define MPPA_COS_DINVAL() acc2mncl_cos_dinval()

#pragma GCC visibility pop
#endif

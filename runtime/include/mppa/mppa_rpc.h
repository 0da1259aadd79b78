/* Kalray's remote calls, which mppa_async rests on, as our emulator implements them. */
#ifndef ACC2MNCL_MPPA_RPC_H
#define ACC2MNCL_MPPA_RPC_H

#pragma GCC visibility push(default)

/* For the I/O program. mppa_rpc_server_start is meant to be the body of a task. */
int mppa_rpc_server_init(int serving_core, int ddr_offset, int cluster_count);
void mppa_rpc_server_start(void);
int mppa_rpc_server_free(void);

/* For one PE of each cluster. */
int mppa_rpc_client_init(void);
int mppa_rpc_client_free(void);
int mppa_rpc_barrier_all(void);

#pragma GCC visibility pop
#endif

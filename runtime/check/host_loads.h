/* Called before the loads and stores of the user's host code. */
#ifndef RUNTIME_CHECK_HOST_LOADS_H
#define RUNTIME_CHECK_HOST_LOADS_H

#include <stddef.h>

void check_host_load(const char *address, size_t bytes, const char *return_address);
void note_host_store(const char *address, size_t bytes);

#endif

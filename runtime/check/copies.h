/* Keeps track of which of the two copies of mapped data is out of date. */
#ifndef RUNTIME_CHECK_COPIES_H
#define RUNTIME_CHECK_COPIES_H

#include "runtime/check/shadow.h"

/* While a launch is under way, the core's claims on memory say nothing about the program. */
extern bool is_in_launch;

void note_device_store(Shadow *shadow, const char *address, size_t bytes, unsigned states);
/* Whether the host has given these device bytes another value since they were copied or stored. */
bool has_host_changed(const Shadow *shadow, const char *address, size_t bytes);
/* For a load by host code. Gives the device address of the bytes if the device has stored another
   value in them since, or else NULL. */
const char *find_newer_on_device(const char *host, size_t bytes, const Mapping **mapping);
/* Bounds on the host addresses of all that the device has ever stored. */
extern Interval stored_hull;

#endif

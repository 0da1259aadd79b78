/* Memory for messages. Each exchange needs what the last one did, and fresh pages are slow. */
#ifndef RUNTIME_MPI_PARCELS_H
#define RUNTIME_MPI_PARCELS_H

char *take_parcel(long bytes);
/* Accepts NULL. */
void return_parcel(char *contents);

#endif

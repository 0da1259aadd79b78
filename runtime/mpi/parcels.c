#include "runtime/mpi/parcels.h"

#include "runtime/core/services.h"

#include <stdlib.h>

typedef struct Parcel {
  struct Parcel *next;
  long bytes;
  char contents[];
} Parcel;

static Parcel *spares;

char *take_parcel(long bytes) {
  for (Parcel **link = &spares, *parcel; (parcel = *link); link = &parcel->next)
    if (parcel->bytes >= bytes && parcel->bytes / 2 <= bytes) {
      *link = parcel->next;
      return parcel->contents;
    }
  /* The pattern of messages has changed, so the spares would only take up room. */
  while (spares) {
    Parcel *unwanted = spares;
    spares = unwanted->next;
    free(unwanted);
  }
  Parcel *parcel = allocate(sizeof *parcel + bytes);
  parcel->bytes = bytes;
  return parcel->contents;
}

void return_parcel(char *contents) {
  if (!contents)
    return;
  Parcel *parcel = (Parcel *)(contents - offsetof(Parcel, contents));
  parcel->next = spares;
  spares = parcel;
}

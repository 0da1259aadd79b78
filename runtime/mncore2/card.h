/* The MN-Core 2 card, through the mnc2_* calls. A call that fails stops the program. */
#ifndef RUNTIME_MNCORE2_CARD_H
#define RUNTIME_MNCORE2_CARD_H

#include "mncore2/kernels.h"

/* The first call opens the card and sends the ID and boundary tables. */
void open_card(const acc2mncl_mncore2_api *api);
/* Memory for transfers, of MNCORE2_LARGEST_PART planes. */
double *card_staging(void);
/* Between the start of the staging memory and the PDM. */
void send_to_card(long address, long words);
void receive_from_card(long address, long words);
/* Returns when the kernel has finished. `name` is a literal. */
void run_on_card(const acc2mncl_mncore2_file *file, const char *name);

#endif

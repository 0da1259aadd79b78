/* A time step often ends by copying a new array over the old one, and the next begins by
   overwriting the new one. Once the two blocks agree outside the copied box they are twins, and
   the copy becomes a trade of blocks. The source is then behind: it catches up only if something
   looks at it before it is overwritten. */
#ifndef RUNTIME_MNCORE_TRADE_H
#define RUNTIME_MNCORE_TRADE_H

#include "runtime/mncore/resident.h"

/* After a kernel has copied the box. Both windows give its cells the same coordinates. */
void pair_if_useful(Resident *target, Resident *source, const Box *box);
/* In place of that kernel. False, with no effect, unless they are twins over this box. */
bool trade_blocks(Resident *target, Resident *source, const Box *box);

void catch_up(Resident *resident);
void before_twin_changes(Resident *resident, const Box *box, bool overwrites);
/* Any window may be given. */
void part_twins(Resident *resident);

#endif

/* Shares a launch's workers among the host's threads. */
#ifndef RUNTIME_EMULATORS_MNCORE_SHARING_H
#define RUNTIME_EMULATORS_MNCORE_SHARING_H

/* Calls `work` once for each index below `count`, in any order or at once. */
void share_work(int count, void (*work)(int index, const void *context), const void *context);

#endif

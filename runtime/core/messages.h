/* Where a directive stands, for messages, and the log that ACC2MNCL_TRACE asks for. */
#ifndef RUNTIME_CORE_MESSAGES_H
#define RUNTIME_CORE_MESSAGES_H

/* An API call has no file. */
typedef struct {
  const char *file;
  int line;
} Site;

__attribute__((format(printf, 2, 3))) void trace(Site site, const char *pattern, ...);

#endif

/* What the host and device halves of the emulated eSDK have in common. The eSDK has no header of
   this name: include e-hal.h or e-lib.h. */
#ifndef ACC2MNCL_E_TYPES_H
#define ACC2MNCL_E_TYPES_H

#include <stddef.h>
#include <sys/types.h>

typedef enum { E_FALSE, E_TRUE } e_bool_t;
enum { E_OK = 0, E_ERR = -1, E_WARN = -2 };

/* The first member of every handle; it tells e_read and e_write what they were given. */
typedef enum {
  E_NULL,
  E_EPI_PLATFORM,
  E_EPI_CHIP,
  E_EPI_GROUP,
  E_EPI_CORE,
  E_EXT_MEM,
  E_MAPPING,
  E_SHARED_MEM
} e_objtype_t;

typedef enum { E_E16G301, E_E64G401 } e_chiptype_t;

#endif

/* The part of the eSDK's host library that our emulator implements. Misuse stops the program with
   a message, where the real library would return E_ERR or carry on. */
#ifndef ACC2MNCL_E_HAL_H
#define ACC2MNCL_E_HAL_H

#include "e-types.h"

#pragma GCC visibility push(default)

typedef struct {
  e_objtype_t objtype;
  int num_chips;
  unsigned row, col, rows, cols;
  int num_emems;
} e_platform_t;

/* A rectangle of cores. `row` and `col` are absolute. */
typedef struct {
  e_objtype_t objtype;
  e_chiptype_t type;
  unsigned num_cores, base_coreid, row, col, rows, cols;
} e_epiphany_t;

/* A range of the shared window. Cores know it at the address `ephy_base`. */
typedef struct {
  e_objtype_t objtype;
  off_t ephy_base;
  size_t emap_size;
} e_mem_t;

int e_init(char *hdf);
int e_finalize(void);
int e_get_platform_info(e_platform_t *platform);
int e_reset_system(void);
int e_reset_group(e_epiphany_t *dev);

int e_open(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols);
int e_close(e_epiphany_t *dev);
int e_start(e_epiphany_t *dev, unsigned row, unsigned col);
int e_start_group(e_epiphany_t *dev);

int e_alloc(e_mem_t *mbuf, off_t base, size_t size);
int e_free(e_mem_t *mbuf);

/* `dev` is an e_mem_t, or an e_epiphany_t with an address in a .data_bank section. The cores run
   while the host polls, that is, while it reads an address again. */
ssize_t e_read(void *dev, unsigned row, unsigned col, off_t from_addr, void *buf, size_t size);
ssize_t e_write(void *dev, unsigned row, unsigned col, off_t to_addr, const void *buf, size_t size);

/* Ours: chooses the chip that e_init finds, 4 or 8 cores a side. A board is not affected. */
void acc2mncl_emulate_epiphany(unsigned side);

#pragma GCC visibility pop
#endif

/* The part of the eSDK's device library that our emulator implements. Coordinates are relative to
   the group. */
#ifndef ACC2MNCL_E_LIB_H
#define ACC2MNCL_E_LIB_H

#include "e-types.h"

#pragma GCC visibility push(default)

#define SECTION(name) __attribute__((section(name)))
#define ALIGN(bytes) __attribute__((aligned(bytes)))
#define PACKED __attribute__((packed))

typedef unsigned e_coreid_t;
#define E_SELF (~0U)

typedef struct {
  e_objtype_t objtype;
  e_chiptype_t chiptype;
  e_coreid_t group_id;
  unsigned group_row, group_col, group_rows, group_cols, core_row, core_col, alignment_padding;
} e_group_config_t;

typedef struct {
  e_objtype_t objtype;
  unsigned base;
} e_emem_config_t;

/* The loader fills these in, in each core's own copy of the program. */
__attribute__((weak)) e_group_config_t e_group_config;
__attribute__((weak)) e_emem_config_t e_emem_config;

e_coreid_t e_get_coreid(void);
e_coreid_t e_coreid_from_coords(unsigned row, unsigned col);
void e_coords_from_coreid(e_coreid_t coreid, unsigned *row, unsigned *col);
void *e_get_global_address(unsigned row, unsigned col, const void *ptr);
e_bool_t e_is_on_core(const void *ptr);

/* With `remote` as &e_group_config, the far address is a local one, taken in that core. With
   &e_emem_config it is an offset into the window. The host's calls have the same names, and here
   they share a process. */
#define e_read acc2mncl_e_lib_read
#define e_write acc2mncl_e_lib_write
void *e_read(const void *remote, void *dst, unsigned row, unsigned col, const void *src, size_t n);
void *e_write(const void *remote, const void *src, unsigned row, unsigned col, void *dst, size_t n);

typedef enum { E_CTIMER_0, E_CTIMER_1 } e_ctimer_id_t;
/* Lets the other cores run. A loop that polls its own memory must call it. */
void e_wait(e_ctimer_id_t timer, unsigned clicks);

typedef char e_barrier_t;
void e_barrier_init(volatile e_barrier_t bar_array[], volatile e_barrier_t *tgt_bar_array[]);
void e_barrier(volatile e_barrier_t *bar_array, volatile e_barrier_t *tgt_bar_array[]);

typedef int e_mutex_t;
void e_mutex_lock(unsigned row, unsigned col, e_mutex_t *mutex);
unsigned e_mutex_trylock(unsigned row, unsigned col, e_mutex_t *mutex);
void e_mutex_unlock(unsigned row, unsigned col, e_mutex_t *mutex);

typedef enum { E_DMA_0, E_DMA_1 } e_dma_id_t;

enum {
  E_DMA_ENABLE = 0x1,
  E_DMA_MASTER = 0x2,
  E_DMA_CHAIN = 0x4,
  E_DMA_STARTUP = 0x8,
  E_DMA_BYTE = 0x00,
  E_DMA_HWORD = 0x20,
  E_DMA_WORD = 0x40,
  E_DMA_DWORD = 0x60,
  E_DMA_MSGMODE = 0x400
};

/* Each word is two 16-bit fields, low then high: flags and the next descriptor's address; source
   and destination strides in signed bytes; inner and outer counts in elements. */
typedef struct {
  unsigned config, inner_stride, count, outer_stride;
  void *src_addr, *dst_addr;
} ALIGN(8) e_dma_desc_t;

/* e_dma_set_desc and e_dma_start first wait for the channel; e_dma_copy uses channel 1. */
void e_dma_set_desc(e_dma_id_t chan, unsigned config, e_dma_desc_t *next_desc, unsigned strd_i_src,
                    unsigned strd_i_dst, unsigned count_i, unsigned count_o, unsigned strd_o_src,
                    unsigned strd_o_dst, void *addr_src, void *addr_dst, e_dma_desc_t *desc);
int e_dma_start(e_dma_desc_t *descriptor, e_dma_id_t chan);
int e_dma_busy(e_dma_id_t chan);
void e_dma_wait(e_dma_id_t chan);
int e_dma_copy(void *dst, void *src, size_t n);

#pragma GCC visibility pop
#endif

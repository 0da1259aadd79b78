/* The two DMA channels of a core. Starting one checks and reads a chain of descriptors; nothing
   moves until the channel is waited for, and stores then still have the network to cross. */
#include "epiphany/e-lib.h"
#include "runtime/emulators/epiphany/mesh.h"

#include <stdint.h>
#include <utlist.h>

enum {
  FIELD_BITS = 16,
  FIELD_MASK = 0xFFFF,
  WIDTH_SHIFT = 5,
  RUNNING = E_DMA_ENABLE | E_DMA_MASTER,
  EMULATED_FLAGS = RUNNING | E_DMA_CHAIN | E_DMA_STARTUP | E_DMA_DWORD | E_DMA_MSGMODE,
  /* A core's memory could not hold more descriptors, so a longer chain is a loop. */
  MAX_CHAIN = SRAM_BYTES / 24
};

static Core *enter_channel_call(const char *call, e_dma_id_t channel) {
  Core *self = enter_core_call(call);
  if (channel != E_DMA_0 && channel != E_DMA_1)
    fault("there is no DMA channel %d", channel);
  return self;
}

static void finish_channel(Core *self, e_dma_id_t channel) {
  Transfer **transfers = &self->channels[channel];
  for (const Transfer *transfer = *transfers; transfer; transfer = transfer->next)
    check_buffer_is_untouched(transfer);
  while (*transfers) {
    Transfer *transfer = *transfers;
    if (transfer->is_inbound) {
      land_transfer(transfers, transfer);
    } else {
      unlink_transfer(transfers, transfer);
      send_store(self, locate(self, &transfer->to), transfer, BY_DMA);
    }
  }
  self->was_found_busy[channel] = false;
}

/* `shift` picks the source's or the destination's half of the stride words. */
static Block described_block(const e_dma_desc_t *descriptor, void *start, int shift) {
  long width = 1 << ((descriptor->config & E_DMA_DWORD) >> WIDTH_SHIFT);
  long inner_count = descriptor->count & FIELD_MASK, outer_count = descriptor->count >> FIELD_BITS;
  long inner = (int16_t)(descriptor->inner_stride >> shift);
  long outer = (int16_t)(descriptor->outer_stride >> shift);
  if (!inner_count || !outer_count)
    fault("both of a descriptor's counts must be at least 1");
  if ((uintptr_t)start % width || (inner_count > 1 && inner % width) ||
      (outer_count > 1 && outer % width))
    fault("a DMA address or stride is not aligned to its elements of %ld bytes", width);
  /* After a row's last element, the outer stride is added instead of the inner one. */
  return strided_block(start, width, inner_count, inner, outer_count,
                       (inner_count - 1) * inner + outer);
}

/* A channel works through its chain in order, but the other channel keeps its own time. */
static void claim_buffer(Core *self, e_dma_id_t channel, const Block *local, bool is_inbound) {
  check_buffers_are_free(self->channels[channel == E_DMA_0], local, is_inbound);
  if (find_rival(self->channels[channel], local, is_inbound))
    finish_channel(self, channel);
}

static void issue_descriptor(Core *self, const e_dma_desc_t *descriptor, e_dma_id_t channel) {
  unsigned flags = descriptor->config & FIELD_MASK;
  if ((flags & RUNNING) != RUNNING)
    fault("a descriptor needs E_DMA_ENABLE and E_DMA_MASTER");
  if (flags & ~EMULATED_FLAGS)
    fault("the DMA flags 0x%x are not emulated", flags & ~EMULATED_FLAGS);
  Block from = described_block(descriptor, descriptor->src_addr, 0);
  Block to = described_block(descriptor, descriptor->dst_addr, FIELD_BITS);
  Node *source = locate(self, &from), *destination = locate(self, &to);
  bool is_inbound = destination == &self->node;
  if (!is_inbound && source != &self->node)
    fault("one end of a transfer must be in this core's memory");
  if (source != &self->node && !(flags & E_DMA_MSGMODE))
    fault("missing wait: without E_DMA_MSGMODE, the channel is idle before the data has come");
  if (source == &self->node)
    claim_buffer(self, channel, &from, false);
  if (is_inbound)
    claim_buffer(self, channel, &to, true);
  if (is_inbound)
    prepare_read(self, source, &from, BY_DMA);
  else
    count_store(self, destination, block_bytes(&to), BY_DMA);
  Transfer *transfer = issue_transfer(to, from, is_inbound);
  DL_APPEND(self->channels[channel], transfer);
}

static void check_descriptor_place(Core *self, const e_dma_desc_t *descriptor) {
  Block place = contiguous_block(descriptor, sizeof *descriptor);
  if (locate(self, &place) != &self->node || (uintptr_t)descriptor % _Alignof(e_dma_desc_t))
    fault("a descriptor must be in this core's memory, aligned to 8 bytes");
}

int e_dma_start(e_dma_desc_t *descriptor, e_dma_id_t chan) {
  Core *self = enter_channel_call(__func__, chan);
  finish_channel(self, chan);
  for (int length = 0; length < MAX_CHAIN; length++) {
    check_descriptor_place(self, descriptor);
    issue_descriptor(self, descriptor, chan);
    if (!(descriptor->config & E_DMA_CHAIN))
      return E_OK;
    /* Only the low half of the next address is kept, which is enough within 32 KiB. */
    int16_t distance = (descriptor->config >> FIELD_BITS) - (uintptr_t)descriptor;
    descriptor = (e_dma_desc_t *)((char *)descriptor + distance);
  }
  fault("the chain of descriptors does not end");
}

static unsigned pack_fields(const char *what, unsigned low, unsigned high, bool is_signed) {
  /* The library does not mask: the high field sheds a sign's extension, the low one spills it. */
  if (is_signed && (int)high == (int16_t)high)
    high &= FIELD_MASK;
  if (low > FIELD_MASK || high > FIELD_MASK)
    fault("overflow: the %s %d does not fit in its 16 bits", what,
          (int)(low > FIELD_MASK ? low : high));
  return high << FIELD_BITS | low;
}

void e_dma_set_desc(e_dma_id_t chan, unsigned config, e_dma_desc_t *next_desc, unsigned strd_i_src,
                    unsigned strd_i_dst, unsigned count_i, unsigned count_o, unsigned strd_o_src,
                    unsigned strd_o_dst, void *addr_src, void *addr_dst, e_dma_desc_t *desc) {
  finish_channel(enter_channel_call(__func__, chan), chan);
  *desc = (e_dma_desc_t){
      .config = pack_fields("configuration", config, (uintptr_t)next_desc & FIELD_MASK, false),
      .inner_stride = pack_fields("inner stride", strd_i_src, strd_i_dst, true),
      .count = pack_fields("count", count_i, count_o, false),
      .outer_stride = pack_fields("outer stride", strd_o_src, strd_o_dst, true),
      .src_addr = addr_src,
      .dst_addr = addr_dst};
}

void e_dma_wait(e_dma_id_t chan) {
  finish_channel(enter_channel_call(__func__, chan), chan);
}

/* Busy the first time that it is asked, so that asking once is not waiting. */
int e_dma_busy(e_dma_id_t chan) {
  Core *self = enter_channel_call(__func__, chan);
  if (self->channels[chan] && !self->was_found_busy[chan])
    return self->was_found_busy[chan] = true;
  finish_channel(self, chan);
  return 0;
}

int e_dma_copy(void *dst, void *src, size_t n) {
  Core *self = enter_core_call(__func__);
  unsigned width_log = __builtin_ctzl((uintptr_t)dst | (uintptr_t)src | n | FLAG_BYTES);
  unsigned strides = pack_fields("stride", 1U << width_log, 1U << width_log, true);
  e_dma_desc_t descriptor = {.config = RUNNING | E_DMA_MSGMODE | width_log << WIDTH_SHIFT,
                             .inner_stride = strides,
                             .count = pack_fields("count", n >> width_log, 1, false),
                             .outer_stride = strides,
                             .src_addr = src,
                             .dst_addr = dst};
  finish_channel(self, E_DMA_1);
  issue_descriptor(self, &descriptor, E_DMA_1);
  finish_channel(self, E_DMA_1);
  return E_OK;
}

/* Puts a whole program in a core's 32 KiB, above the vectors and the loader's records. The stack
   comes down from 0x7FF0 towards `_end`. */
ENTRY(_start)

MEMORY {
  SRAM (rwx) : ORIGIN = 0, LENGTH = 32K
}

SECTIONS {
  .vectors 0 : { KEEP(*(IVT_RESET)) } > SRAM
  .text 0x100 : { *(.text .text.*) } > SRAM
  .rodata : { *(.rodata .rodata.*) } > SRAM
  .data : { *(.data .data.*) } > SRAM
  .bss : { *(.bss .bss.* COMMON) } > SRAM
  .noinit : { *(.noinit) } > SRAM
  _end = ALIGN(8);
  /DISCARD/ : { *(.eh_frame) }
}

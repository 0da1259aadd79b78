; A core starts at address 0 when the host raises interrupt 0. This leaves the interrupt, sets the
; stack and calls main. The loader has already cleared memory.
        .section IVT_RESET, "ax"
        .global _start
_start: b.l     leave_interrupt

        .text
leave_interrupt:
        mov     r0, %low(call_main)
        movts   iret, r0
        rti
call_main:
        mov     sp, 0x7FF0
        mov     fp, 0
        bl      _main
stop:   idle
        b       stop

"""Lays out a folder that a generated Makefile can take for an eSDK.

The compiler and the C library are real. The start file and the linker script are ours. Each
routine of e-lib only takes up the room of the real one, so the programs can be measured but not run.
"""
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent

# Bytes of code and data, bytes of stack, and callees, of eSDK 2016.11's e-lib under GCC 12 at -O2.
E_LIB = {
    "e_get_coreid": (8, 0, []),
    "e_coreid_from_coords": (32, 0, []),
    "e_coords_from_coreid": (36, 0, []),
    "e_get_global_address": (100, 8, ["e_get_coreid"]),
    "e_is_on_core": (56, 8, ["e_get_coreid"]),
    "acc2mncl_e_lib_read": (116, 16, ["e_get_global_address", "memcpy"]),
    "acc2mncl_e_lib_write": (116, 8, ["e_get_global_address", "memcpy"]),
    "e_wait": (348, 24, []),
    "e_barrier_init": (332, 40, ["e_get_global_address"]),
    "e_barrier": (216, 0, []),
    "e_mutex_lock": (80, 24, ["e_get_global_address"]),
    "e_mutex_trylock": (76, 24, ["e_get_global_address"]),
    "e_mutex_unlock": (32, 8, ["e_get_global_address"]),
    "e_dma_busy": (76, 8, []),
    "e_dma_wait": (88, 24, ["e_dma_busy"]),
    "e_dma_set_desc": (204, 40, ["e_dma_wait"]),
    "e_dma_start": (136, 24, ["e_dma_busy"]),
    "e_dma_copy": (244, 16, ["e_dma_start"]),
}


def placeholder(name, size, stack, callees):
    calls = "".join(f"bl _{callee}\n" for callee in callees)
    return f".global _{name}\n_{name}: add sp, sp, -{stack}\n{calls}.org {size}\n"


def build_library(toolchain, folder):
    for name, facts in E_LIB.items():
        subprocess.run([toolchain / "epiphany-elf-as", "-o", folder / f"{name}.o"],
                       input=placeholder(name, *facts), text=True, check=True)
    subprocess.run([toolchain / "epiphany-elf-ar", "rcs", "libe-lib.a", *(f"{name}.o" for name in E_LIB)],
                   cwd=folder, check=True)
    subprocess.run([toolchain / "epiphany-elf-as", HERE / "start.s", "-o", folder / "start.o"], check=True)


def lay_out(folder, toolchain, headers):
    tools, library, board = folder / "tools/e-gnu/bin", folder / "tools/e-gnu/lib", folder / "bsps/current"
    for part in tools, library, board:
        part.mkdir(parents=True)
    build_library(toolchain, library)
    (board / "internal.ldf").symlink_to(HERE / "sram.ld")
    for tool in "size", "nm", "objdump":
        (tools / f"e-{tool}").symlink_to(toolchain / f"epiphany-elf-{tool}")
    # Relocations are kept because they show which function calls which.
    compiler = [toolchain / "epiphany-elf-gcc", "-isystem", headers, "-nostartfiles", f"-L{library}",
                "-Xlinker", library / "start.o", "-Wl,--no-warn-rwx-segments,--emit-relocs"]
    (tools / "e-gcc").write_text(f'#!/bin/sh\nexec {shlex.join(map(str, compiler))} "$@"\n')
    (tools / "e-gcc").chmod(0o755)

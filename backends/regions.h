/* The parts of STEM_regions.c. */
#ifndef BACKENDS_REGIONS_H
#define BACKENDS_REGIONS_H

#include "backends/backend.h"

/* The printer's context while it prints that file. */
typedef struct {
  Unit *unit;
  const char *scope;    /* in control code, the name of the region's scope */
  const Kernel *kernel; /* the one being printed, or NULL */
} RegionFile;

/* `struct NAME_arguments` and `acc2mncl_NAME_box`, the kernel's run_box function. */
void print_box_function(Printer *printer, const Kernel *kernel);
const char *argument_member_name(Arena *arena, const Kernel *kernel, int parameter);
/* Prints an atomic construct that threads may reach together; false for other statements. */
bool print_atomic(Printer *printer, const Stmt *stmt);

/* The acc2mncl_kernel, under the kernel's name. */
void print_kernel_description(Printer *printer, const Kernel *kernel);
void print_launch(Printer *printer, const Kernel *kernel);
/* Its acc2mncl_type, without the prefix. */
const char *runtime_type_name(const Type *type);

void print_region_function(Printer *printer, const Region *region);
/* The dialect's hooks for control code. */
const char *control_expr_text(Printer *printer, const Expr *expr);
bool print_control_stmt(Printer *printer, const Stmt *stmt);

#endif

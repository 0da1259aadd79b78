/* What translated host code calls in place of directives. It includes no other header, so that it
   changes nothing for the user's code. */
#ifndef ACC2MNCL_H
#define ACC2MNCL_H
#pragma GCC visibility push(default)

typedef struct acc2mncl_unit acc2mncl_unit;
/* One execution of a directive. */
typedef struct acc2mncl_scope acc2mncl_scope;

enum acc2mncl_lifetime {
  ACC2MNCL_STRUCTURED, /* data and compute constructs, and `declare` in a function */
  ACC2MNCL_ENTER,      /* `enter data` */
  ACC2MNCL_EXIT,
  ACC2MNCL_PROGRAM,  /* `declare` at file scope */
  ACC2MNCL_IMMEDIATE /* update, wait, host_data */
};

enum acc2mncl_action {
  ACC2MNCL_COPY,
  ACC2MNCL_COPYIN,
  ACC2MNCL_COPYOUT,
  ACC2MNCL_CREATE,
  ACC2MNCL_NO_CREATE,
  ACC2MNCL_PRESENT,
  ACC2MNCL_DELETE,
  ACC2MNCL_ATTACH,
  ACC2MNCL_DETACH,
  ACC2MNCL_UPDATE_SELF,
  ACC2MNCL_UPDATE_DEVICE,
  /* To be or-ed in. */
  ACC2MNCL_ZERO = 1 << 8,
  ACC2MNCL_FINALIZE = 1 << 9,
  ACC2MNCL_IF_PRESENT = 1 << 10,
  /* No clause named it, so a part that is already mapped will do. */
  ACC2MNCL_IMPLICIT = 1 << 11
};

typedef struct {
  long lower, length;
  long stride;     /* in bytes */
  long is_pointer; /* this dimension's elements are pointers to the next, as in `double **` */
} acc2mncl_section;

/* With a false `condition`, clauses do nothing and a region runs on the host's own data. */
acc2mncl_scope *acc2mncl_begin(const acc2mncl_unit *unit, const char *file, int line, int lifetime,
                               int condition);
/* Notes one item of a data clause. Sections count from `base`; with rank 0 the item is the
   `element_bytes` there, and with no bytes either it is a pointer of unknown extent. `holder` is
   the address of the pointer that `base` was read from, for attaching, or null. */
void acc2mncl_data(acc2mncl_scope *scope, int action, const char *name, void *base, void *holder,
                   long element_bytes, int rank, const acc2mncl_section *sections);
/* Note a division clause, or pairs of lower and upper shadow widths, for the array at `base`. */
void acc2mncl_divide(acc2mncl_scope *scope, const char *name, void *base, const char *layer,
                     int rank, const long *parts);
void acc2mncl_shadow(acc2mncl_scope *scope, void *base, int rank, const long *widths);
/* Carries out what was noted, as one directive. */
void acc2mncl_apply(acc2mncl_scope *scope);
/* Undoes a structured scope's clauses and frees any scope. It suits the `cleanup` attribute. */
void acc2mncl_end(acc2mncl_scope **scope);

void *acc2mncl_use_device(acc2mncl_scope *scope, const char *name, void *base, int if_present);

#pragma GCC visibility pop
#endif

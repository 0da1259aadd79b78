/* Cutting the file into host text, directives and regions. */
#ifndef FRONTEND_FORTRAN_PIECES_H
#define FRONTEND_FORTRAN_PIECES_H

#include "frontend/fortran/host_text.h"
#include "frontend/fortran/lower.h"

typedef struct {
  Arena *arena;
  FileState *file;
  const Source *source;
  HostText host;
  LIST(const Statement *) open_constructs; /* data and host_data */
  LIST(int) open_labels;                   /* that end the host's loops */
  bool has_unparsed_region;
  bool *is_in_region; /* for each statement */

  /* If a procedure's device data ends with it, `return` jumps to where that happens. */
  const Statement *first_executable;
  int open_declares, exit_label;
  Entities dying;
} Cutter;

/* pieces.c */
void cut_pieces(Cutter *cutter);
/* Reports what is wrong with the directive and returns NULL, or adds its piece. */
Directive *add_directive(Cutter *cutter, const Statement *place, PieceKind kind,
                         const Directive *written, Scope *scope);

/* host_names.c */
void add_piece_using(Cutter *cutter, const Statement *place, Piece piece, Values used);
void mention_enclosed(Cutter *cutter, const Statement *host_data);
/* A pointer that can stand for the variable. */
void declare_pointer(Cutter *cutter, const Statement *place, const Entity *variable,
                     const char *name);

/* Each `write` adds what the statement's place calls for, and is true if it has also written the
   statement itself. */

/* module_text.c */
bool write_module_part(Cutter *cutter, const Statement *statement);

/* declare.c */
bool is_own_declare(const Statement *statement, const Procedure *procedure);
bool write_declare_scope(Cutter *cutter, const Statement *statement);
bool write_allocation(Cutter *cutter, const Statement *statement);

/* host_checks.c */
void check_branches(Cutter *cutter, const Statement *begin, const Statement *end);
void find_host_reads(Cutter *cutter);

#endif

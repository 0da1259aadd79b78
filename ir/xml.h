/* The IR as XML. docs/ir.md describes the form. */
#ifndef IR_XML_H
#define IR_XML_H

#include "ir/unit.h"

/* XML cannot hold every byte. One that it cannot is this sign and two hexadecimal digits. */
#define XML_ESCAPE "\u241B"

typedef struct {
  int version;
  Unit unit;
  Strings flags; /* the host compiler's, which building the unit's files will need */
} Document;

typedef const Machine *(*FindMachine)(const char *name);

const char *write_xml(const Unit *unit, Strings flags);
/* The unit must have its arena and diagnostics. False after an error, which names `path`. */
bool read_xml(Document *document, const char *path, const char *text, size_t bytes,
              FindMachine find_machine);
/* In RELAX NG. */
const char *xml_schema(Arena *arena);

#endif

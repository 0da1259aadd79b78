/* The part of the C front end that needs no libclang, so that it can run while that loads. */
#include "frontend/frontend.h"

Command host_c_command(const Unit *unit, const HostCompiler *host, const char *option) {
  Command command = {.captures_output = true, .captures_errors = true};
  append_words(unit->arena, &command.words, host->compiler);
  append_words(unit->arena, &command.words, host->flags);
  APPEND_WORDS(unit->arena, &command.words, option, "-w", "-x", "c", unit->source);
  return command;
}

/* -dD and -dI repeat each #define and #include, so the output also shows which were live. */
void start_c_preprocessor(const Unit *unit, const HostCompiler *host, Command *preprocessor) {
  *preprocessor = host_c_command(unit, host, "-E");
  APPEND_WORDS(unit->arena, &preprocessor->words, "-dD", "-dI");
  start_command(unit->arena, preprocessor);
}

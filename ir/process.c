/* A child's streams are anonymous files in memory. Unlike pipes they never fill up, so several
   children can run without anyone reading from them. */
#include "ir/process.h"

#include "ir/diagnostics.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_STARTED = 127, STATUS_SIGNAL = 128, NO_FILE = -1 };

static bool write_all(int file, const char *text, size_t bytes) {
  while (bytes > 0) {
    ssize_t written = write(file, text, bytes);
    if (written < 0)
      return false;
    text += written;
    bytes -= written;
  }
  return true;
}

/* Pipes and devices have no size, so the buffer doubles until the end is seen. */
static char *read_all(Arena *arena, int file, size_t *bytes) {
  struct stat facts;
  if (fstat(file, &facts) != 0)
    return NULL;
  size_t capacity = facts.st_size + 1, filled = 0;
  char *text = NULL;
  while (filled <= MAX_FILE_BYTES && facts.st_size <= MAX_FILE_BYTES) {
    if (!text || filled == capacity) {
      capacity += filled;
      char *larger = arena_allocate(arena, capacity);
      text = text ? memcpy(larger, text, filled) : larger;
    }
    ssize_t got = read(file, text + filled, capacity - filled);
    if (got < 0)
      return NULL;
    if (got == 0) {
      if (bytes)
        *bytes = filled;
      return text;
    }
    filled += got;
  }
  errno = EFBIG;
  return NULL;
}

static void close_keeping_errno(int file) {
  int cause = errno;
  close(file);
  errno = cause;
}

char *read_file(Arena *arena, const char *path, size_t *bytes) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return NULL;
  char *text = read_all(arena, file, bytes);
  close_keeping_errno(file);
  return text;
}

bool write_file(const char *path, const char *text, size_t bytes) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0)
    return false;
  if (write_all(file, text, bytes))
    return close(file) == 0;
  close_keeping_errno(file);
  return false;
}

void append_words(Arena *arena, Strings *words, Strings more) {
  EACH (word, more) {
    APPEND(arena, *words, *word);
  }
}

static int redirect(posix_spawn_file_actions_t *actions, int stream, const char *text) {
  int file = memfd_create("stream", MFD_CLOEXEC);
  if (file < 0 || !write_all(file, text, strlen(text)) || lseek(file, 0, SEEK_SET) != 0)
    internal_fault("cannot make a stream for another program: %s", strerror(errno));
  posix_spawn_file_actions_adddup2(actions, file, stream);
  return file;
}

static void fail_command(Arena *arena, Command *command, int status, const char *problem) {
  const char *message = format(arena, "%s: error: cannot run '%s': %s\n",
                               program_invocation_short_name, command->words.items[0], problem);
  command->status = status;
  if (command->captures_errors)
    command->errors = message;
  else
    fputs(message, stderr);
}

void start_command(Arena *arena, Command *command) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int input_file = command->input ? redirect(&actions, STDIN_FILENO, command->input) : NO_FILE;
  command->output_file = command->captures_output ? redirect(&actions, STDOUT_FILENO, "") : NO_FILE;
  command->error_file = command->captures_errors ? redirect(&actions, STDERR_FILENO, "") : NO_FILE;
  if (command->directory)
    posix_spawn_file_actions_addchdir_np(&actions, command->directory);

  char **words = arena_allocate(arena, (command->words.count + 1) * sizeof *words);
  memcpy(words, command->words.items, command->words.count * sizeof *words);
  fflush(NULL);
  command->output = command->errors = "";
  int failure = posix_spawnp(&command->process, words[0], &actions, NULL, words, environ);
  if (failure) {
    command->process = 0;
    fail_command(arena, command, STATUS_NOT_STARTED, strerror(failure));
  }
  posix_spawn_file_actions_destroy(&actions);
  if (input_file != NO_FILE)
    close(input_file);
}

static void collect(Arena *arena, Command *command, int file, const char **text, size_t *bytes) {
  if (file == NO_FILE)
    return;
  if (command->process) {
    lseek(file, 0, SEEK_SET);
    const char *written = read_all(arena, file, bytes);
    if (written)
      *text = written;
    else
      fail_command(arena, command, STATUS_NOT_STARTED,
                   format(arena, "it wrote more than the limit of %d MiB", MAX_FILE_BYTES >> 20));
  }
  close(file);
}

bool finish_command(Arena *arena, Command *command) {
  int status = 0;
  while (command->process && waitpid(command->process, &status, 0) < 0)
    if (errno != EINTR)
      internal_fault("cannot wait for '%s': %s", command->words.items[0], strerror(errno));
  if (command->process)
    command->status = WEXITSTATUS(status);
  collect(arena, command, command->error_file, &command->errors, NULL);
  collect(arena, command, command->output_file, &command->output, &command->output_bytes);
  if (WIFSIGNALED(status))
    fail_command(arena, command, STATUS_SIGNAL + WTERMSIG(status),
                 format(arena, "a signal ended it (%s)", strsignal(WTERMSIG(status))));
  return command->status == 0;
}

bool run_command(Arena *arena, Command *command) {
  start_command(arena, command);
  return finish_command(arena, command);
}

bool run_commands(Arena *arena, Command *commands, int count) {
  /* One more than there are processors, because the oldest is not always the first to end. */
  long at_once = sysconf(_SC_NPROCESSORS_ONLN) + 1;
  bool succeeded = true;
  for (int started = 0, finished = 0; finished < count; finished++) {
    while (started < count && started - finished < at_once)
      start_command(arena, &commands[started++]);
    succeeded &= finish_command(arena, &commands[finished]);
  }
  return succeeded;
}

#include "driver/files.h"

#include "driver/options.h"
#include "ir/process.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *installed_path(Arena *arena, const char *relative) {
  char program[PATH_MAX];
  if (!realpath("/proc/self/exe", program))
    internal_fault("cannot find this program's own folder: %s", strerror(errno));
  return format(arena, "%s/%s", folder_of(arena, folder_of(arena, program)), relative);
}

const char *header_folder(Arena *arena) {
  return installed_path(arena, "include/acc2mncl");
}

const char *absolute_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return format(arena, "%s", realpath(path, resolved) ? resolved : path);
}

const char *folder_of(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  return !slash ? "." : slash == path ? "/" : arena_string(arena, path, slash - path);
}

const char *without_suffix(Arena *arena, const char *path) {
  const char *dot = strrchr(basename(path), '.');
  return dot ? arena_string(arena, path, dot - path) : path;
}

bool spares_input(const char *output, const char *input) {
  struct stat written, read;
  if (stat(output, &written) != 0 || stat(input, &read) != 0 || !S_ISREG(read.st_mode) ||
      written.st_dev != read.st_dev || written.st_ino != read.st_ino)
    return true;
  return fail("writing '%s' would overwrite the input '%s'", output, input);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
  (void)facts, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void remove_tree(const char *path) {
  enum { OPEN_FOLDERS = 8 };
  nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static sigset_t block_signals(void) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  return before;
}

static struct {
  char root[PATH_MAX];
  int folders;
  pid_t janitor;
} scratch;

static void remove_scratch(void) {
  remove_tree(scratch.root);
  if (scratch.janitor > 0 && kill(scratch.janitor, SIGKILL) == 0)
    waitpid(scratch.janitor, NULL, 0);
}

/* No handler sees SIGKILL, so a second process cleans up after a violent end. It waits on a pipe
   that closes when we, and the compilers that we started, are gone. */
static void start_janitor(void) {
  int ends[2];
  if (pipe(ends) != 0)
    return;
  scratch.janitor = fork();
  if (scratch.janitor == 0) {
    setsid();
    dup2(ends[0], STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char nothing;
    if (read(STDIN_FILENO, &nothing, 1) == 0)
      remove_tree(scratch.root);
    _exit(0);
  }
  close(ends[0]);
}

static bool create_scratch_root(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  parent = parent && access(parent, W_OK) == 0 ? absolute_path(arena, parent) : "/tmp";
  snprintf(scratch.root, sizeof scratch.root, "%s/acc2mncl-XXXXXX", parent);
  sigset_t before = block_signals();
  bool created = mkdtemp(scratch.root);
  if (created) {
    start_janitor();
    atexit(remove_scratch);
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  return created;
}

const char *new_scratch_folder(Arena *arena) {
  if (scratch.folders > 0 || create_scratch_root(arena)) {
    const char *folder = format(arena, "%s/%d", scratch.root, scratch.folders++);
    if (mkdir(folder, 0700) == 0)
      return folder;
  }
  fail("cannot create '%s': %s", scratch.root, strerror(errno));
  return NULL;
}

/* Like `mkdir -p`; it lists the folders that it creates. */
static bool create_folders(Arena *arena, const char *folder, Strings *created) {
  if (access(folder, F_OK) == 0)
    return true;
  const char *parent = folder_of(arena, folder);
  if (strcmp(parent, folder) != 0 && !create_folders(arena, parent, created))
    return false;
  if (mkdir(folder, 0777) != 0)
    return errno == EEXIST || fail("cannot create '%s': %s", folder, strerror(errno));
  APPEND(arena, *created, folder);
  return true;
}

static bool stage(Arena *arena, const char *staging, const char *folder, const OutputFile *file) {
  const char *path = format(arena, "%s/%s", folder, file->name);
  struct stat facts;
  if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
    return fail("cannot write '%s': it is not a regular file", path);
  return write_file(format(arena, "%s/%s", staging, file->name), file->text, strlen(file->text)) ||
         fail("cannot write '%s': %s", path, strerror(errno));
}

static bool replace_files(Arena *arena, const char *folder, const Output *output) {
  char *staging = format(arena, "%s/.acc2mncl-XXXXXX", folder);
  if (!mkdtemp(staging))
    return fail("cannot write in '%s': %s", folder, strerror(errno));
  bool written = true;
  EACH (file, output->files) {
    written = written && stage(arena, staging, folder, file);
  }
  EACH (file, output->files) {
    const char *path = format(arena, "%s/%s", folder, file->name);
    if (written && rename(format(arena, "%s/%s", staging, file->name), path) != 0)
      written = fail("cannot write '%s': %s", path, strerror(errno));
  }
  remove_tree(staging);
  return written;
}

bool publish(Arena *arena, const char *folder, const Output *output) {
  sigset_t before = block_signals();
  Strings created = {0};
  bool written = create_folders(arena, folder, &created) && replace_files(arena, folder, output);
  while (!written && created.count > 0)
    rmdir(created.items[--created.count]);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return written;
}

bool publish_file(Arena *arena, const char *path, const char *text) {
  struct stat facts;
  if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) /* such as /dev/null or a pipe */
    return write_file(path, text, strlen(text)) ||
           fail("cannot write '%s': %s", path, strerror(errno));
  path = absolute_path(arena, path); /* a link leads on */
  Output output = {0};
  APPEND(arena, output.files, (OutputFile){.name = basename(path), .text = text});
  return publish(arena, folder_of(arena, path), &output);
}

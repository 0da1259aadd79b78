/* A library is built in a fresh directory and renamed into the cache, so concurrent runs see it
   whole or not at all. Its name is a hash of the sources, the flags, the compiler and the
   processor. A cache that others could write to is never used. */
#include "runtime/specialise/specialise.h"

#include "runtime/core/services.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The caller frees the result. */
__attribute__((format(printf, 1, 2))) static char *path_of(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *path;
  if (vasprintf(&path, pattern, arguments) < 0)
    fail_at(NULL, 0, "out of memory");
  va_end(arguments);
  return path;
}

static const char *setting(const char *name, const char *otherwise) {
  const char *value = secure_getenv(name);
  return value && *value ? value : otherwise;
}

static const char *compiler(void) {
  return setting("ACC2MNCL_DEVICE_CC", "cc");
}

static void hash_text(XXH3_state_t *hash, const char *text) {
  XXH3_128bits_update(hash, text, strlen(text) + 1);
}

static bool hash_program(XXH3_state_t *hash, const char *path) {
  struct stat status;
  if (access(path, X_OK) || stat(path, &status))
    return false;
  XXH3_128bits_update(hash, &status.st_size, sizeof status.st_size);
  XXH3_128bits_update(hash, &status.st_mtim, sizeof status.st_mtim);
  return true;
}

static void hash_compiler(XXH3_state_t *hash) {
  hash_text(hash, compiler());
  bool found = strchr(compiler(), '/') && hash_program(hash, compiler());
  for (const char *rest = setting("PATH", "/usr/bin"); *rest && !found; rest += *rest == ':') {
    int length = (int)strcspn(rest, ":");
    char *path = path_of("%.*s/%s", length, rest, compiler());
    found = hash_program(hash, path);
    free(path);
    rest += length;
  }
}

/* Home directories are shared between machines, and code may be built for this one's features. */
static void hash_processor(XXH3_state_t *hash) {
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file)
    return;
  char *line = NULL;
  size_t capacity = 0;
  while (getline(&line, &capacity, file) > 1)
    if (strstr(line, "flags") == line || strstr(line, "Features") == line)
      hash_text(hash, line);
  free(line);
  fclose(file);
}

static char *library_name(const Specialisation *request) {
  XXH3_state_t hash;
  XXH3_INITSTATE(&hash);
  XXH3_128bits_reset(&hash);
  for (int f = 0; f < request->file_count; f++) {
    hash_text(&hash, request->files[f].name);
    hash_text(&hash, request->files[f].text);
  }
  for (int f = 0; f < request->flag_count; f++)
    hash_text(&hash, request->flags[f]);
  hash_compiler(&hash);
  hash_processor(&hash);
  XXH128_hash_t key = XXH3_128bits_digest(&hash);
  return path_of("%016llx%016llx.so", (unsigned long long)key.high64,
                 (unsigned long long)key.low64);
}

static bool make_private_directory(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  mkdir(path, S_IRWXU);
  struct stat status;
  return !stat(path, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* NULL if there is none that can be trusted. */
static char *cache_directory(void) {
  const char *own = setting("ACC2MNCL_CACHE", NULL), *caches = setting("XDG_CACHE_HOME", NULL);
  const char *home = setting("HOME", NULL);
  char *path = own      ? path_of("%s", own)
               : caches ? path_of("%s/acc2mncl", caches)
               : home   ? path_of("%s/.cache/acc2mncl", home)
                        : NULL;
  if (path && make_private_directory(path))
    return path;
  free(path);
  return NULL;
}

static bool write_sources(const Specialisation *request, const char *directory) {
  bool written = true;
  for (int f = 0; f < request->file_count && written; f++) {
    char *path = path_of("%s/%s", directory, request->files[f].name);
    FILE *file = fopen(path, "we");
    written = file && fputs(request->files[f].text, file) >= 0;
    if (file && fclose(file))
      written = false;
    free(path);
  }
  return written;
}

static bool run_compiler(const Specialisation *request, const char *directory, const char *output) {
  const char *last[] = {"-shared", "-fPIC", "-pipe", "-o", output, "-xc", NULL, "-lm", NULL};
  char *source = path_of("%s/%s", directory, request->files[0].name);
  last[6] = source;
  const char **words = allocate((1 + request->flag_count) * sizeof *words + sizeof last);
  words[0] = compiler();
  for (int f = 0; f < request->flag_count; f++)
    words[1 + f] = request->flags[f];
  memcpy(words + 1 + request->flag_count, last, sizeof last);

  pid_t child;
  int status = 0;
  bool started = !posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);
  while (started && waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  free(words);
  free(source);
  return started && status == 0;
}

/* The file's bytes, which the caller frees, or NULL. */
static char *contents_of(int file, size_t *bytes) {
  struct stat status;
  if (file < 0 || fstat(file, &status))
    return NULL;
  char *contents = allocate(*bytes = status.st_size);
  if (pread(file, contents, *bytes, 0) == status.st_size)
    return contents;
  free(contents);
  return NULL;
}

/* An entry ends with a hash of the rest, since loading a damaged library can crash. */
static void publish(const char *built, const char *cached) {
  int file = open(built, O_RDWR | O_APPEND | O_CLOEXEC);
  size_t bytes;
  char *contents = contents_of(file, &bytes);
  XXH64_hash_t hash = contents ? XXH3_64bits(contents, bytes) : 0;
  if (contents && write(file, &hash, sizeof hash) == sizeof hash && !fchmod(file, S_IRWXU))
    rename(built, cached);
  free(contents);
  if (file >= 0)
    close(file);
}

static bool is_intact(const char *cached) {
  int file = open(cached, O_RDONLY | O_CLOEXEC);
  size_t bytes;
  char *contents = contents_of(file, &bytes);
  XXH64_hash_t hash;
  bool matches = contents && bytes > sizeof hash;
  if (matches) {
    hash = XXH3_64bits(contents, bytes - sizeof hash);
    matches = !memcmp(&hash, contents + bytes - sizeof hash, sizeof hash);
  }
  free(contents);
  if (file >= 0)
    close(file);
  return matches;
}

static void remove_sources(const Specialisation *request, const char *directory) {
  for (int f = 0; f < request->file_count; f++) {
    char *path = path_of("%s/%s", directory, request->files[f].name);
    unlink(path);
    free(path);
  }
}

/* `cached` is where to keep the library, or NULL. */
static void *build(const Specialisation *request, const char *parent, const char *cached) {
  char *directory = path_of("%s/acc2mncl-XXXXXX", parent);
  void *library = NULL;
  if (mkdtemp(directory)) {
    char *built = path_of("%s/specialised.so", directory);
    if (write_sources(request, directory) && run_compiler(request, directory, built))
      library = dlopen(built, RTLD_NOW);
    if (library && cached)
      publish(built, cached);
    unlink(built);
    free(built);
    remove_sources(request, directory);
    rmdir(directory);
  }
  free(directory);
  return library;
}

/* The runtime's own symbols are not global if a plug-in brought it in. */
static void share_runtime_symbols(void) {
  Dl_info runtime;
  if (dladdr(&device_counts, &runtime))
    dlopen(runtime.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

void *specialise(const Specialisation *request) {
  share_runtime_symbols();
  void *library = NULL;
  char *cache = cache_directory();
  if (cache) {
    char *name = library_name(request), *cached = path_of("%s/%s", cache, name);
    library = is_intact(cached) ? dlopen(cached, RTLD_NOW) : NULL;
    if (!library)
      library = build(request, cache, cached);
    free(cached);
    free(name);
    free(cache);
  }
  return library ? library : build(request, setting("TMPDIR", "/tmp"), NULL);
}

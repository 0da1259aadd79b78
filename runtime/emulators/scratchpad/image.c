/* The dynamic linker shares a file that is opened twice, so each copy is loaded from a file of its
   own, held in memory. The symbol table gives the variables' bounds. */
#include "runtime/emulators/scratchpad/image.h"

#include "runtime/core/services.h"
#include "runtime/emulators/scratchpad/poison.h"
#include "runtime/emulators/scratchpad/processor.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

struct Variable {
  const char *name;
  char *start, *end;
};

typedef ElfW(Shdr) SectionHeader;

static void copy_file(Image *image, const char *path) {
  struct stat status;
  int original = open(path, O_RDONLY | O_CLOEXEC);
  if (original < 0 || fstat(original, &status))
    fault("cannot read the device program %s: %s", path, strerror(errno));
  image->file_bytes = status.st_size;
  image->file = memfd_create("device program", MFD_CLOEXEC);
  if (image->file < 0 || sendfile(image->file, original, NULL, status.st_size) != status.st_size)
    fault("cannot copy the device program %s: %s", path, strerror(errno));
  close(original);
}

static void link_copy(Image *image, const char *path) {
  /* With the process's number rather than "self", a debugger can open it too. */
  char name[64];
  snprintf(name, sizeof name, "/proc/%d/fd/%d", getpid(), image->file);
  if (access(name, R_OK))
    snprintf(name, sizeof name, "/proc/self/fd/%d", image->file);
  struct link_map *map;
  image->handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (!image->handle || dlinfo(image->handle, RTLD_DI_LINKMAP, &map))
    fault("cannot load the device program %s: %s", path, dlerror());
  image->start = (char *)map->l_addr;
  image->main = (int (*)(int, const char **))dlsym(image->handle, "main");
  if (!image->main)
    fault("the device program %s has no main function", path);
  image->file_contents = mmap(NULL, image->file_bytes, PROT_READ, MAP_PRIVATE, image->file, 0);
  if (image->file_contents == MAP_FAILED)
    fault("cannot map the device program %s: %s", path, strerror(errno));
}

static const SectionHeader *section_header(const Image *image, const char *name) {
  const ElfW(Ehdr) *header = (const void *)image->file_contents;
  const SectionHeader *sections = (const void *)(image->file_contents + header->e_shoff);
  const char *names = image->file_contents + sections[header->e_shstrndx].sh_offset;
  for (int i = 0; i < header->e_shnum; i++)
    if (strcmp(names + sections[i].sh_name, name) == 0)
      return &sections[i];
  return NULL;
}

Block find_section(const Image *image, const char *name) {
  const SectionHeader *section = section_header(image, name);
  return section ? contiguous_block(image->start + section->sh_addr, section->sh_size)
                 : contiguous_block(image->start, 0);
}

static int compare_variables(const void *a, const void *b) {
  const Variable *first = a, *second = b;
  return (first->start > second->start) - (first->start < second->start);
}

static void list_variables(Image *image, const char *path) {
  const SectionHeader *table = section_header(image, ".symtab");
  const SectionHeader *names = section_header(image, ".strtab");
  if (!table || !names)
    fault("the device program %s was stripped of its symbols", path);
  const ElfW(Sym) *symbols = (const void *)(image->file_contents + table->sh_offset);
  size_t count = table->sh_size / sizeof *symbols;
  image->variables = allocate(count * sizeof *image->variables);
  image->end = image->start;
  for (const ElfW(Sym) *symbol = symbols; symbol < symbols + count; symbol++) {
    if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || !symbol->st_size)
      continue;
    char *start = image->start + symbol->st_value, *end = start + symbol->st_size;
    image->variables[image->variable_count++] =
        (Variable){image->file_contents + names->sh_offset + symbol->st_name, start, end};
    image->static_bytes += symbol->st_size;
    if (end > image->end)
      image->end = end;
  }
  qsort(image->variables, image->variable_count, sizeof *image->variables, compare_variables);
}

Image *load_image(const char *path) {
  Image *image = allocate(sizeof *image);
  copy_file(image, path);
  link_copy(image, path);
  list_variables(image, path);
  Block fresh = find_section(image, ".noinit");
  poison_lazily(fresh.start, fresh.run);
  return image;
}

void unload_image(Image *image) {
  if (!image)
    return;
  dlclose(image->handle);
  munmap((void *)image->file_contents, image->file_bytes);
  close(image->file);
  free(image->variables);
  free(image);
}

bool image_holds(const Image *image, const void *address) {
  return image && (const char *)address >= image->start && (const char *)address < image->end;
}

static int compare_with_variable(const void *address, const void *element) {
  const Variable *variable = element;
  return ((const char *)address >= variable->end) - ((const char *)address < variable->start);
}

void check_inside_variable(const Image *image, const Block *block) {
  const Variable *variable = bsearch(block->start, image->variables, image->variable_count,
                                     sizeof *variable, compare_with_variable);
  if (!variable)
    fault("overflow: a transfer starts outside every variable in local memory");
  if (block->first < variable->start || block->end > variable->end)
    fault("overflow: a transfer covers bytes %td to %td of '%s', which has %td",
          block->first - variable->start, block->end - variable->start - 1, variable->name,
          variable->end - variable->start);
}

uint64_t hash_variables(const Image *image, uint64_t seed) {
  for (const Variable *v = image->variables; v < image->variables + image->variable_count; v++)
    seed = XXH3_64bits_withSeed(v->start, v->end - v->start, seed);
  return seed;
}

/* Memory that lives as long as one translation unit, and the lists and strings built in it. */
#ifndef IR_ARENA_H
#define IR_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

/* The memory is zeroed. */
__attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t bytes);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *source, size_t bytes);
char *arena_string(Arena *arena, const char *text, size_t length);
PRINTF_LIKE(2) char *format(Arena *arena, const char *pattern, ...);
char *format_list(Arena *arena, const char *pattern, va_list arguments);

/* NEW(arena, Stmt, .kind = STMT_BREAK) */
#define NEW(arena, Type, ...) ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))

/* A growing array. A zeroed list is empty; a copied list must not be added to. */
#define LIST(Type)                                                                                 \
  struct {                                                                                         \
    __typeof__(Type) *items;                                                                       \
    int count;                                                                                     \
  }

__attribute__((returns_nonnull)) void *list_reserve(Arena *arena, void *items, int count,
                                                    size_t item_bytes);

#define APPEND(arena, list, ...)                                                                   \
  do {                                                                                             \
    __typeof__(*(list).items) appended = (__VA_ARGS__);                                            \
    (list).items = list_reserve(arena, (list).items, (list).count, sizeof appended);               \
    (list).items[(list).count++] = appended;                                                       \
  } while (0)

/* `item` points at each element in turn. The loop must not add to the list. */
#define EACH(item, list)                                                                           \
  for (__typeof__(*(list).items) *(item) = (list).items;                                           \
       (item) && (item) < (list).items + (list).count; (item)++)

typedef LIST(const char *) Strings;

char *join(Arena *arena, Strings parts, const char *separator);

#endif

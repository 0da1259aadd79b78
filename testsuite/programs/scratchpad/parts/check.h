#include <stdio.h>

/* Prints a number that depends on every byte and its place. */
static void print_check(const void *array, size_t bytes) {
  unsigned check = 0;
  for (size_t i = 0; i < bytes; i++)
    check = check * 31 + ((const unsigned char *)array)[i];
  printf("%u\n", check);
}

#include "driver/driver.h"

int main(int count, char **arguments) {
  return driver_main(PROGRAM_FC, count, arguments);
}

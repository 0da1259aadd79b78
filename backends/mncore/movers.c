/* The kernels that fill and empty blocks. They are apart from those that compute, so that a block
   can stay in its PE from launch to launch. */
#include "backends/mncore/mncl.h"

#include "ir/type.h"
#include "runtime/layout/local_memory.h"
#include "runtime/layout/mncore.h"

const char *word_name(int size) {
  static const char *const names[WORD_SIZES] = {"char", "short", "float", "double"};
  return names[size];
}

long chunk_words(const Machine *machine, int size) {
  return machine->layers[MNCORE_L2B].memory_bytes / pes_from_layer(machine, MNCORE_L2B + 1) >> size;
}

static int word_size_of(const Operand *operand) {
  return __builtin_ctzl(word_bytes_of(type_size(operand->element)));
}

static void print_mover(const MnclFile *file, int size, const char *verb, const char *extra,
                        const char *first_step, const char *second_step) {
  Printer *printer = file->printer;
  const Machine *machine = file->unit->machine;
  const char *word = word_name(size);
  long chunk = chunk_words(machine, size);
  print_line(
      printer,
      "__kernel void %s(__persistent %s *block, __global %s *_arg_block, int rows, int pitch, "
      "int length, int parts%s) {",
      fresh_name(printer, "%s_%s", verb, word), word, word, extra);
  print_line(printer, "bm2 %s block_bm2[%ld * %ld];", word, chunk,
             pes_from_layer(machine, MNCORE_L2B + 1));
  print_line(printer, "bm1 %s block_bm1[%ld * %ld];", word, chunk,
             pes_from_layer(machine, MNCORE_L1B + 1));
  print_line(printer, "for (int row = 0; row < rows; row++) {");
  print_line(printer, "for (int done = 0; done < length; done += %ld) {", chunk);
  print_line(printer, "int n = min(%ld, length - done);", chunk);
  print_line(printer, "%s;", first_step);
  print_line(printer, "%s;", second_step);
  print_line(printer, "_arg_block += n * parts;");
  print_line(printer, "}");
  print_line(printer, "}");
  print_line(printer, "}");
  print_blank(printer);
}

static void print_local_movers(Printer *printer) {
  print_comment(printer, "For a block that needs other room for halos, or has traded places.");
  print_line(printer,
             "__kernel void %s(__persistent uchar *block, __persistent uchar *source, int rows, "
             "int pitch, int source_pitch, int length) {",
             fresh_name(printer, "copy_block"));
  print_line(printer, "for (int row = 0; row < rows; row++) {");
  print_line(printer, "for (int byte = 0; byte < length; byte++) {");
  print_line(printer, "block[row * pitch + byte] = source[row * source_pitch + byte];");
  print_line(printer, "}");
  print_line(printer, "}");
  print_line(printer, "}");
  print_blank(printer);
  print_comment(printer, "In place of loading memory that nothing has written.");
  print_line(printer, "__kernel void %s(__persistent uchar *block, int length) {",
             fresh_name(printer, "clear_block"));
  print_line(printer, "for (int byte = 0; byte < length; byte++) {");
  print_line(printer, "block[byte] = 0;");
  print_line(printer, "}");
  print_line(printer, "}");
  print_blank(printer);
}

void print_movers(MnclFile *file, Plans plans) {
  static const char receive[] = "distribute_pe(&block[row * pitch + done], block_bm1, n)";
  EACH (plan, plans) {
    EACH (operand, plan->kernel->operands)
      file->moves[word_size_of(operand)] = true;
    EACH (block, plan->blocks)
      file->broadcasts[word_size_of(block->operand)] |=
          plan->directions.count && !fills_grid(plan, block);
  }
  print_comment(file->printer,
                "Rows of a block pass through the staging buffers a chunk at a time.");
  for (int size = 0; size < WORD_SIZES; size++) {
    if (!file->moves[size])
      continue;
    print_mover(file, size, "load", "", "distribute(block_bm1, block_bm2, _arg_block, n)", receive);
    print_mover(file, size, "store", "", "collect_pe(block_bm1, &block[row * pitch + done], n)",
                "collect(_arg_block, block_bm2, block_bm1, n)");
    if (file->broadcasts[size])
      print_mover(file, size, "share", ", int shared",
                  "broadcast(block_bm1, block_bm2, _arg_block, n, shared)", receive);
  }
  print_local_movers(file->printer);
}

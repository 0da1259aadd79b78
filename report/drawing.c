/* An array is drawn as a row of boxes. Each shows how a layer cuts the piece that is coloured in
   the box before, and the last is one block with its halo. A box shows the last three dimensions.
 */
#include "ir/walk.h"
#include "report/page.h"

#include <string.h>

enum { SIDE = 96, STRIP = 24, SLANT = 30, MOST_LINES = 40 };

/* One dimension of a box: its cells, of which `from` up to `to` are coloured. */
typedef struct {
  long cells, from, to;
} Edge;

typedef struct {
  long rank;
  long directions[MAX_RANK]; /* each dimension's in the division, or -1 if it is not divided */
  long whole[MAX_RANK];      /* if not: its cells, or 0 if they are not known */
  long below[MAX_RANK], above[MAX_RANK];
} Array;

/* Draws on the unit square, which the matrix puts in place. */
static void draw_face(Page *page, const char *matrix, Edge x, Edge y, const char *background) {
  double width = 1.0 / (double)x.cells, height = 1.0 / (double)y.cells;
  markup(page, "<g transform=\"matrix(%s)\"><rect class=%s width=1 height=1 />", matrix,
         background);
  markup(page, "<rect class=own x=%g y=%g width=%g height=%g /><path d=\"M0 0H1V1H0Z",
         (double)x.from * width, (double)y.from * height, (double)(x.to - x.from) * width,
         (double)(y.to - y.from) * height);
  for (long line = 1; line < x.cells && x.cells <= MOST_LINES; line++)
    markup(page, "M%.4g 0V1", (double)line * width);
  for (long line = 1; line < y.cells && y.cells <= MOST_LINES; line++)
    markup(page, "M0 %.4gH1", (double)line * height);
  markup(page, "\"/></g>");
}

/* Every dimension counts from the corner that all three faces share. */
static void draw_box(Page *page, int rank, const Edge *edges, const char *background) {
  Arena *arena = page->arena;
  int height = rank == 1 ? STRIP : SIDE, slant = rank > 2 ? SLANT : 0;
  Edge across = edges[rank - 1], down = rank > 1 ? edges[rank - 2] : (Edge){1, 0, 1};
  markup(page, "<figure><svg width=%d height=%d viewBox=\"%d %d %d %d\">", SIDE + slant + 2,
         height + slant + 2, -slant - 1, -slant - 1, SIDE + slant + 2, height + slant + 2);
  draw_face(page, format(arena, "%d 0 0 %d 0 0", SIDE, height), across, down, background);
  if (rank > 2) {
    Edge deep = edges[rank - 3];
    draw_face(page, format(arena, "%d 0 %d %d 0 0", SIDE, -slant, -slant), across, deep,
              background);
    draw_face(page, format(arena, "%d %d 0 %d 0 0", -slant, -slant, SIDE), deep, down, background);
  }
  markup(page, "</svg>");
}

/* In the source language's order of dimensions. */
static const char *product(Page *page, int rank, const long *factors) {
  Strings parts = {0};
  for (int d = 0; d < rank; d++) {
    long factor = factors[page->unit->language == LANGUAGE_C ? d : rank - 1 - d];
    APPEND(page->arena, parts, factor ? format(page->arena, "%ld", factor) : "all");
  }
  return join(page->arena, parts, " &times; ");
}

/* The cells, by dimension, of one piece that layer `outer` makes. */
static void piece_sizes(const Page *page, const Division *division, const Array *array, int outer,
                        long *sizes) {
  for (int d = 0; d < array->rank; d++) {
    int direction = array->directions[d];
    sizes[d] = direction < 0 ? array->whole[d] : division->block[direction];
    for (int layer = outer + 1; direction >= 0 && layer < page->unit->machine->layer_count; layer++)
      if (division->layer_parts[layer][direction] > 1)
        sizes[d] *= division->layer_parts[layer][direction];
  }
}

static void draw_layer(Page *page, const Division *division, const Array *array, int layer) {
  Edge edges[MAX_RANK] = {0};
  long parts[MAX_RANK], sizes[MAX_RANK];
  bool is_cut = false;
  for (int d = 0; d < array->rank; d++) {
    long cuts = array->directions[d] < 0 ? 1 : division->layer_parts[layer][array->directions[d]];
    parts[d] = cuts > 1 ? cuts : 1;
    edges[d] = (Edge){parts[d], 0, 1};
    is_cut |= parts[d] > 1;
  }
  if (!is_cut)
    return;
  piece_sizes(page, division, array, layer, sizes);
  draw_box(page, array->rank, edges, "others");
  markup(page, "<figcaption><b>%s %s</b><br>%s each</figcaption></figure>\n",
         page->unit->machine->layers[layer].name, product(page, array->rank, parts),
         product(page, array->rank, sizes));
}

static void draw_block(Page *page, const Division *division, const Array *array) {
  Edge edges[MAX_RANK] = {0};
  long sizes[MAX_RANK], with_halo[MAX_RANK];
  bool has_halo = false;
  piece_sizes(page, division, array, MAX_LAYERS, sizes);
  for (int d = 0; d < array->rank; d++) {
    long own = sizes[d] > 0 ? sizes[d] : 1;
    with_halo[d] = sizes[d] + array->below[d] + array->above[d];
    edges[d] = (Edge){own + with_halo[d] - sizes[d], array->below[d], array->below[d] + own};
    has_halo |= with_halo[d] > sizes[d];
  }
  draw_box(page, array->rank, edges, "halo");
  markup(page, "<figcaption><b>Block %s</b><br>%s%s</figcaption></figure>\n",
         product(page, array->rank, sizes), has_halo ? product(page, array->rank, with_halo) : "",
         has_halo ? " with its halo" : "no halo");
}

static long constant_or_zero(const Expr *expr) {
  long value;
  return is_constant(expr, &value) && value > 0 ? value : 0;
}

static void describe_array(const KernelLayout *layout, const Operand *operand, Array *array) {
  array->rank = operand->dimensions.count;
  for (int d = 0; d < array->rank; d++) {
    const Dimension *dimension = &operand->dimensions.items[d];
    long lower, upper;
    array->directions[d] = -1;
    for (int direction = 0; direction < layout->division.rank; direction++)
      if (dimension->kind == DIMENSION_FOLLOWS && layout->axes[direction] == dimension->axis)
        array->directions[d] = direction;
    if (array->directions[d] >= 0) {
      array->below[d] = constant_or_zero(dimension->below);
      array->above[d] = constant_or_zero(dimension->above);
    } else if (is_constant(dimension->lower, &lower) && is_constant(dimension->upper, &upper)) {
      array->whole[d] = upper - lower + 1;
    }
  }
}

/* Arrays that lie alike share a drawing. */
void draw_layout(Page *page, const KernelLayout *layout) {
  const Operand *operands = layout->kernel->operands.items;
  int count = layout->kernel->operands.count;
  Array *arrays = arena_allocate(page->arena, count * sizeof *arrays);
  for (int index = 0; index < count; index++)
    describe_array(layout, &operands[index], &arrays[index]);
  for (int index = 0; index < count; index++) {
    Array array = arrays[index];
    if (array.rank == 0)
      continue;
    Strings names = {0};
    for (int other = index; other < count; other++)
      if (memcmp(&array, &arrays[other], sizeof array) == 0) {
        APPEND(page->arena, names, html(page, operands[other].pointer->name));
        arrays[other].rank = 0;
      }
    markup(page, "<h4>%s</h4><div class=layers>\n", join(page->arena, names, ", "));
    for (int layer = 0; layer < page->unit->machine->layer_count; layer++)
      draw_layer(page, &layout->division, &array, layer);
    draw_block(page, &layout->division, &array);
    markup(page, "</div>\n");
  }
}

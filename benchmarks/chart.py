"""Draws the gains over the faster OpenMP peer as an SVG bar chart, on a logarithmic scale."""
import math

WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 90, 50, 64, 34, 12
COLOURS = {"large": "#1f5fa8", "small": "#e0a030"}


def text(x, y, words, anchor="start"):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def rectangle(x, y, width, height, colour):
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw_chart(gains):
    """`gains` maps each program's name to its gain at each size."""
    powers = [math.log2(gain) for sizes in gains.values() for gain in sizes.values()]
    lowest, highest = min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers)))
    bottom = TOP + ROW * len(gains)

    def place(gain):
        return LEFT + (math.log2(gain) - lowest) / (highest - lowest) * (WIDTH - LEFT - RIGHT)

    shapes = [rectangle(0, 0, WIDTH, bottom + 30, "white"),
              text(LEFT, 22, "Speed of the cpu target, as a multiple of the faster OpenMP build")]
    for index, (size, colour) in enumerate(COLOURS.items()):
        x = LEFT + 90 * index
        shapes += [rectangle(x, 34, BAR, BAR, colour), text(x + BAR + 6, 44, size)]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        shapes += [rectangle(place(tick), TOP - 6, 1, bottom - TOP + 6,
                             "#333" if tick == 1 else "#ddd"),
                   text(place(tick), bottom + 16, f"{tick:g}&#215;", "middle")]
    for row, (name, sizes) in enumerate(gains.items()):
        shapes.append(text(LEFT - 10, TOP + ROW * row + BAR + 4, name, "end"))
        for index, (size, gain) in enumerate(sizes.items()):
            y = TOP + ROW * row + (BAR + 1) * index
            start, end = sorted([place(1), place(gain)])
            shapes += [rectangle(start, y, end - start, BAR, COLOURS[size]),
                       text(end + 5, y + BAR - 2, f"{gain:.1f}")]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
                      f'height="{bottom + 30}" font-family="sans-serif" font-size="12">',
                      *shapes, "</svg>\n"])

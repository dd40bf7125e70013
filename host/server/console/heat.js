// Where players die: a density on a coarse grid, drawn smooth.

const CELL_PIXELS = 6;
const RADIUS_CELLS = 7;
/** Fewer deaths than this on one spot do not reach the hottest colour. */
const MIN_PEAK = 4;
/** Red, green, blue and opacity, from cold to hot. */
const RAMP = [
  [59, 31, 122, 0],
  [90, 36, 140, 110],
  [181, 54, 122, 150],
  [251, 135, 97, 175],
  [252, 240, 178, 195],
];

const layer = document.createElement("canvas");

/**
 * @param {[number, number][]} points
 * @param {number} columns
 * @param {number} rows
 */
function densities(points, columns, rows) {
  const cells = new Float32Array(columns * rows);
  for (const point of points) {
    const [x, y] = [point[0] / CELL_PIXELS - 0.5, point[1] / CELL_PIXELS - 0.5];
    const [right, bottom] = [Math.min(columns, x + RADIUS_CELLS), Math.min(rows, y + RADIUS_CELLS)];
    for (let row = Math.max(0, Math.ceil(y - RADIUS_CELLS)); row < bottom; row++) {
      for (let column = Math.max(0, Math.ceil(x - RADIUS_CELLS)); column < right; column++) {
        const nearness = 1 - ((column - x) ** 2 + (row - y) ** 2) / RADIUS_CELLS ** 2;
        if (nearness > 0) cells[row * columns + column] += nearness ** 3;
      }
    }
  }
  return cells;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number][]} points On the screen.
 * @param {{ width: number, height: number }} screen
 */
export function drawHeat(pen, points, { width, height }) {
  const [columns, rows] = [Math.ceil(width / CELL_PIXELS), Math.ceil(height / CELL_PIXELS)];
  const cells = densities(points, columns, rows);
  const peak = cells.reduce((most, cell) => Math.max(most, cell), MIN_PEAK);
  const image = new ImageData(columns, rows);
  cells.forEach((cell, index) => {
    if (cell === 0) return;
    const place = (cell / peak) ** 0.62 * (RAMP.length - 1);
    const step = Math.min(Math.floor(place), RAMP.length - 2);
    for (let channel = 0; channel < 4; channel++) {
      const [from, to] = [RAMP[step][channel], RAMP[step + 1][channel]];
      image.data[index * 4 + channel] = from + (to - from) * (place - step);
    }
  });
  [layer.width, layer.height] = [columns, rows];
  layer.getContext("2d")?.putImageData(image, 0, 0);
  pen.drawImage(layer, 0, 0, columns * CELL_PIXELS, rows * CELL_PIXELS);
}

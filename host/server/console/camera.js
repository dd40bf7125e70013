// Which part of the world the map shows. +x is to the right and +z is up.

const MIN_SPAN = 60;
const MARGIN_PIXELS = 56;
/** A finger that moves less than this has tapped. */
const TAP_PIXELS = 6;

export class Camera {
  x = 0;
  z = 0;
  /** Pixels to a unit. */
  scale = 4;
  width = 1;
  height = 1;

  /**
   * @param {Position} position
   * @returns {[number, number]}
   */
  toScreen([x, , z]) {
    return [
      this.width / 2 + (x - this.x) * this.scale,
      this.height / 2 - (z - this.z) * this.scale,
    ];
  }

  /**
   * Moves a share of the way to showing all of `positions`.
   * @param {Position[]} positions
   * @param {number} share
   */
  approach(positions, share) {
    if (positions.length === 0) return;
    const [[left, right], [bottom, top]] = [0, 2].map((axis) => {
      const values = positions.map((position) => position[axis]);
      return [Math.min(...values), Math.max(...values)];
    });
    const scale = Math.min(
      Math.max(this.width - 2 * MARGIN_PIXELS, 1) / Math.max(right - left, MIN_SPAN),
      Math.max(this.height - 2 * MARGIN_PIXELS, 1) / Math.max(top - bottom, MIN_SPAN),
    );
    this.x += ((left + right) / 2 - this.x) * share;
    this.z += ((bottom + top) / 2 - this.z) * share;
    this.scale *= (scale / this.scale) ** share;
  }

  /**
   * The point at `x` and `y` on the screen stays there.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, 0.001), 200);
    const shift = 1 / this.scale - 1 / scale;
    this.x += (x - this.width / 2) * shift;
    this.z -= (y - this.height / 2) * shift;
    this.scale = scale;
  }

  /**
   * Dragging pans, and the wheel or a pinch zooms. Each calls `onMove`.
   * @param {HTMLElement} element
   * @param {() => void} onMove
   * @param {(x: number, y: number) => void} onTap
   */
  attach(element, onMove, onTap) {
    /** @type {Map<number, [x: number, y: number]>} */
    const pointers = new Map();
    let travelled = 0;
    element.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY }) => {
      element.setPointerCapture(pointerId);
      travelled = pointers.size === 0 ? 0 : Number.POSITIVE_INFINITY;
      pointers.set(pointerId, [offsetX, offsetY]);
    });
    element.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
      const from = pointers.get(pointerId);
      if (!from) return;
      pointers.set(pointerId, [x, y]);
      travelled += Math.hypot(x - from[0], y - from[1]);
      const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
      if (other) {
        const gap = (/** @type {number[]} */ [left, top]) =>
          Math.max(1, Math.hypot(left - other[0], top - other[1]));
        this.zoom(gap([x, y]) / gap(from), ...other);
      } else {
        this.x -= (x - from[0]) / this.scale;
        this.z += (y - from[1]) / this.scale;
      }
      if (travelled > TAP_PIXELS) onMove();
    });
    element.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
    element.addEventListener("click", ({ offsetX, offsetY }) => {
      if (travelled <= TAP_PIXELS) onTap(offsetX, offsetY);
    });
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
      onMove();
    });
  }
}

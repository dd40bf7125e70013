// Which part of the world the map shows. +x is to the right and +z is up.

const MIN_SPAN = 60;
const MARGIN_PIXELS = 56;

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
   * Dragging pans and the wheel zooms. Either calls `onMove`.
   * @param {HTMLElement} element
   * @param {() => void} onMove
   */
  attach(element, onMove) {
    element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      this.x -= event.movementX / this.scale;
      this.z += event.movementY / this.scale;
      onMove();
    });
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      const scale = Math.min(Math.max(this.scale * Math.exp(-event.deltaY / 500), 0.001), 200);
      // The point under the pointer stays there.
      const shift = 1 / this.scale - 1 / scale;
      this.x += (event.offsetX - this.width / 2) * shift;
      this.z -= (event.offsetY - this.height / 2) * shift;
      this.scale = scale;
      onMove();
    });
  }
}

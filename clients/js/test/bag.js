/** An inventory of diamonds, with little room. */
export class Bag {
  constructor(saved) {
    Object.assign(this, { diamonds: 0, room: 20, receipt: null }, saved);
  }

  add({ quantity }) {
    const moved = Math.min(quantity, this.room - this.diamonds);
    this.diamonds += moved;
    return moved;
  }

  remove({ quantity }) {
    const moved = Math.min(quantity, this.diamonds);
    this.diamonds -= moved;
    return moved;
  }

  stacks() {
    return this.diamonds ? [{ item: "diamond", quantity: this.diamonds }] : [];
  }
}

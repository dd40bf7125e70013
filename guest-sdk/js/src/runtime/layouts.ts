// QuickJS shares a layout among the objects that have the same fields, and frees it with the last
// of them. Few objects outlive a call, so each call would work out every layout again.

const kept: object[] = [];

/** Keeps the layouts that an object goes through as it gains these fields, which blanks divide. */
export function keepLayouts(prototype: object, records: string[]): void {
  for (const record of records) {
    const fields = record.split(" ");
    for (let count = 0; count <= fields.length; count++) {
      const example = Object.create(prototype);
      for (const field of fields.slice(0, count)) example[field] = null;
      kept.push(example);
    }
  }
}

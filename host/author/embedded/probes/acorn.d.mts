// The build copies the parser itself here.
export function parse(code: string, options: object): import("./probes.mjs").Node;

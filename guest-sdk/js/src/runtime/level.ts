/** Whether the manifest asks for API 1.1 or later, where a mend may change what a script sees. */
export let isApi11 = false;

export function setApiLevel(level: number): void {
  isApi11 = level >= 1;
}

import { open, rename } from "node:fs/promises";
import { dirname } from "node:path";

/** Replaces a file whole or not at all, and resolves once that is on the disk. One call at a time. */
export async function replaceFile(path: string, data: string | Uint8Array): Promise<void> {
  const fresh = `${path}.new`;
  await sync(fresh, data);
  await rename(fresh, path);
  // Windows cannot open a folder.
  if (process.platform !== "win32") await sync(dirname(path));
}

async function sync(path: string, data?: string | Uint8Array): Promise<void> {
  const file = await open(path, data === undefined ? "r" : "w");
  try {
    if (data !== undefined) await file.writeFile(data);
    await file.sync();
  } finally {
    await file.close();
  }
}

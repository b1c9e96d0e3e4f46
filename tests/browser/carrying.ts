// Files as a user brings them to the page: packed, dropped or picked.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Locator, type Page, test } from "@playwright/test";

export type Files = Record<string, string | Buffer>;

const PACK = `
import io, json, sys, zipfile
packed = io.BytesIO()
with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)
sys.stdout.buffer.write(packed.getvalue())
`;

export const zip = (files: Record<string, string>): Buffer =>
  execFileSync("python3", ["-c", PACK], { input: JSON.stringify(files) });

export const wheel = (project: string, files: Record<string, string>, version = "1.0"): Files => ({
  [`${project}-${version}-py3-none-any.whl`]: zip({
    ...files,
    [`${project}-${version}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${project}\nVersion: ${version}\n`,
    [`${project}-${version}.dist-info/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  }),
});

let folders = 0;

/** Writes them to the disk, and gives the path of each file or folder at the top. */
export function onDisk(files: Files): string[] {
  const root = test.info().outputPath(`disk${folders++}`);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(`${root}/${name}`), { recursive: true });
    writeFileSync(`${root}/${name}`, contents);
  }
  return [...new Set(Object.keys(files).map((name) => `${root}/${name.split("/")[0]}`))];
}

/** Through the browser's own handling of a drag, as only that gives the page a folder. */
export async function drop(target: Locator, files: Files): Promise<void> {
  const page: Page = target.page();
  const { x, y, width, height } = (await target.boundingBox())!;
  const data = { items: [], files: onDisk(files), dragOperationsMask: 1 };
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: x + width / 2, y: y + height / 2, data });
  await session.detach();
}

export const TALLY = {
  "tally/__init__.py": "from .counting import Tally\n",
  "tally/counting.py": `class Tally:
    def __init__(self):
        self.total = 0

    def add(self, amount):
        before = self.total
        self.total = before + amount
`,
};

export const DRIVER = `import threading
from tally import Tally

votes = Tally()
threads = [threading.Thread(target=votes.add, args=(1,)) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert votes.total == 2
`;

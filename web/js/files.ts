// Reads the files and folders that are dropped or picked.

/** Hears each file's path and bytes, or why they cannot be had. */
type Done = (read: [string, Uint8Array][] | string) => void;
type Found = [path: string, file: File];

// These only refuse early what would take long to read. The exact limits are the engine's.
const MOST_BYTES = 20 * 1024 * 1024;
const MOST_FILES = 4000;

class Refusal extends Error {}

/** What a project's folder holds besides the project. It can be far larger. */
const isClutter = (name: string): boolean =>
  name.startsWith(".") || ["__pycache__", "node_modules", "venv"].includes(name);

async function* walk(entry: FileSystemEntry, path: string): AsyncGenerator<Found> {
  if (entry.isFile) {
    yield [path, await new Promise<File>((found, failed) => (entry as FileSystemFileEntry).file(found, failed))];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((found, failed) => reader.readEntries(found, failed));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const inner of batch) if (!isClutter(inner.name)) yield* walk(inner, `${path}/${inner.name}`);
  }
}

async function readAll(sources: (Iterable<Found> | AsyncIterable<Found>)[]): Promise<[string, Uint8Array][]> {
  const all: Found[] = [];
  let bytes = 0;
  for (const source of sources) {
    for await (const [path, file] of source) {
      bytes += file.size;
      if (file.size > MOST_BYTES)
        throw new Refusal(`${path} is too large: a script may be up to 200 KB, and a notebook or its files 20 MB.`);
      if (bytes > MOST_BYTES)
        throw new Refusal("Nothing was added. The files hold more than 20 MB, which is the limit.");
      if (all.push([path, file]) > MOST_FILES)
        throw new Refusal("Nothing was added. There are more than 4,000 files, which is the limit.");
    }
  }
  const read: [string, Uint8Array][] = [];
  for (const [path, file] of all) {
    const contents = await file.arrayBuffer().catch(() => Promise.reject(new Refusal(`${path} could not be read.`)));
    read.push([path, new Uint8Array(contents)]);
  }
  return read;
}

function read(sources: Parameters<typeof readAll>[0], done: Done): void {
  readAll(sources).then(done, (error: unknown) =>
    done(error instanceof Refusal ? error.message : `The folder could not be read (${String(error)}).`),
  );
}

export function readDropped(dragged: DataTransfer, done: Done): void {
  // The items can only be had while the drop is being handled.
  const sources = [...dragged.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return walk(entry, entry.name);
    return file ? [[file.name, file] satisfies Found] : [];
  });
  read(sources, done);
}

export function readPicked(input: HTMLInputElement, done: Done): void {
  const found = [...(input.files ?? [])].map((file): Found => [file.webkitRelativePath || file.name, file]);
  // Or picking the same file again, once it has changed, would do nothing.
  input.value = "";
  read([found.filter(([path]) => !path.split("/").slice(1).some(isClutter))], done);
}

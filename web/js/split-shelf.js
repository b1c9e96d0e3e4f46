/**
 * The modules in shelf.bin. Each is its length as four bytes, low first, and then its bytes.
 * @param {ArrayBuffer} shelf
 */
export function splitShelf(shelf) {
  const modules = [];
  for (let at = 0; at < shelf.byteLength;) {
    const length = new DataView(shelf).getUint32(at, true);
    modules.push(new Uint8Array(shelf, at + 4, length));
    at += 4 + length;
  }
  return modules;
}

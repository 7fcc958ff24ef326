// Chrome 109, the last for Windows 7 and 8, has all that the page uses except the methods that copy an array.
type Compare = (a: unknown, b: unknown) => number;

const copying = {
  toSorted(this: unknown[], compare?: Compare) {
    return this.slice().sort(compare);
  },
  toReversed(this: unknown[]) {
    return this.slice().reverse();
  },
  toSpliced(this: unknown[], ...change: [start: number, count: number]) {
    const copy = this.slice();
    copy.splice(...change);
    return copy;
  },
  with(this: unknown[], index: number, value: unknown) {
    const copy = this.slice();
    copy[index < 0 ? index + copy.length : index] = value;
    return copy;
  },
};

for (const prototype of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
  for (const [name, value] of Object.entries(copying)) {
    if (!(name in prototype)) Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
}

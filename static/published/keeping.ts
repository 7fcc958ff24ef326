// Keeps the app's data folder in IndexedDB.
//
// Each save is one transaction, made between two calls into Python, so what is kept is always a whole state. The last
// worker to start owns the database, and a save by any other is refused, so two copies of the app cannot mix their files.

export interface FileSystem {
  readdir(path: string): string[];
  stat(path: string): { mode: number; mtime: Date };
  isDir(mode: number): boolean;
  mkdirTree(path: string): void;
  readFile(path: string): Uint8Array;
  open(path: string, flags: string): object;
  write(file: object, content: Uint8Array, from: number, length: number, at: number): void;
  close(file: object): void;
}

const PIECE = 1 << 16;
const FILES = "files", OWNER = "owner";
type Key = [path: string, at: number];

export class Displaced extends Error {}

const result = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const completion = (transaction: IDBTransaction) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });

function isSame(a: Uint8Array, b: Uint8Array) {
  if (a.length !== b.length) return false;
  for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
  return true;
}

export class Keeper {
  private readonly token = crypto.getRandomValues(new Uint32Array(4)).join();
  private saved = new Map<string, Uint8Array>();
  private savedAt = 0;

  private constructor(private database: IDBDatabase, private fs: FileSystem, private folder: string) {}

  /** Takes the database over, and fills the folder from it. */
  static async open(name: string, fs: FileSystem, folder: string) {
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => [FILES, OWNER].forEach((store) => opening.result.createObjectStore(store));
    const keeper = new Keeper(await result(opening), fs, folder);
    await keeper.restore();
    return keeper;
  }

  private async restore() {
    const transaction = this.database.transaction([FILES, OWNER], "readwrite"), files = transaction.objectStore(FILES);
    transaction.objectStore(OWNER).put(this.token, OWNER);
    const [keys, pieces] = await Promise.all([
      result(files.getAllKeys()),
      result(files.getAll()),
      completion(transaction),
    ]);
    (keys as Key[]).forEach(([path, at], n) => {
      this.fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      const file = this.fs.open(path, at ? "r+" : "w");
      this.fs.write(file, pieces[n], 0, pieces[n].length, at);
      this.fs.close(file);
    });
    this.saved = this.read();
    this.savedAt = Date.now();
  }

  /** Every file's content. One that has not been touched since the last save is not read again. */
  private read(folder = this.folder, found = new Map<string, Uint8Array>()) {
    for (const name of this.fs.readdir(folder).filter((name) => name !== "." && name !== "..")) {
      const path = `${folder}/${name}`, { mode, mtime } = this.fs.stat(path);
      if (this.fs.isDir(mode)) this.read(path, found);
      else found.set(path, mtime.getTime() < this.savedAt && this.saved.get(path) || this.fs.readFile(path));
    }
    return found;
  }

  /** The pieces that differ from those saved; null for one that is gone. */
  private *changes(now: Map<string, Uint8Array>): Generator<[Key, Uint8Array | null]> {
    for (const path of new Set([...this.saved.keys(), ...now.keys()])) {
      const [before, after] = [this.saved, now].map((files) => files.get(path) ?? new Uint8Array());
      for (let at = 0; before !== after && at < Math.max(before.length, after.length); at += PIECE) {
        const piece = after.subarray(at, at + PIECE);
        if (!isSame(piece, before.subarray(at, at + PIECE))) yield [[path, at], piece.length ? piece.slice() : null];
      }
    }
  }

  /** One at a time. After a failure, the next one tries again with all that is unsaved. */
  async save() {
    const readAt = Date.now(), now = this.read(), changes = [...this.changes(now)];
    if (changes.length) {
      const transaction = this.database.transaction([FILES, OWNER], "readwrite"),
        files = transaction.objectStore(FILES);
      if (await result(transaction.objectStore(OWNER).get(OWNER)) !== this.token) throw new Displaced();
      for (const [key, piece] of changes) piece ? files.put(piece, key) : files.delete(key);
      await completion(transaction);
    }
    this.saved = now;
    this.savedAt = readAt;
  }
}

// Loads Pyodide and the app's packages from the site's own files.
import type { FileSystem } from "./keeping.ts";
import type { BrowserPython, Download } from "../page/generated.ts";
import type { Body } from "./notes.ts";

export const HOME = "/kept";
const PACKAGES = "/packages";

export interface Pyodide {
  FS: FileSystem;
  unpackArchive(content: ArrayBuffer, format: string, options: { extractDir: string }): void;
  runPython(code: string): unknown;
  pyimport(name: string): { start(post: (note: string, body: { toJs(): Body }) => void): Promise<Bridge> };
  toPy(value: Uint8Array): { destroy(): void };
}
export interface Bridge {
  take(note: string, body?: unknown): void;
}

const urlOf = (file: string) => new URL(`../${file}`, import.meta.url).href;

export async function loadPython(python: BrowserPython, onProgress: (share: number) => void): Promise<Pyodide> {
  const downloads = [python.wasm, python.standard, ...python.packages];
  const total = downloads.reduce((sum, { size }) => sum + size, 0);
  let received = 0;

  async function download({ file }: Download) {
    const response = await fetch(urlOf(file));
    if (!response.ok) throw new Error(`${file}: ${response.status}`);
    const counter = new TransformStream({
      transform(piece, onward) {
        onProgress((received += piece.length) / total);
        onward.enqueue(piece);
      },
    });
    return new Response(response.body!.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }

  const [[wasm, standard, ...packages], loader, module] = await Promise.all([
    Promise.all(downloads.map(download)),
    import(urlOf(python.loader)),
    import(urlOf(python.module)),
  ]);
  // Pyodide asks for its two large files by name, and gets them from here. It has nothing else to fetch.
  globalThis.fetch = (url) => {
    const content = String(url).endsWith(".wasm") ? wasm : standard;
    return Promise.resolve(new Response(content, { headers: { "content-type": "application/wasm" } }));
  };
  const pyodide: Pyodide = await loader.loadPyodide({
    indexURL: urlOf(""),
    createPyodideModule: module.default,
    lockFileContents: { info: python.info, packages: {} },
    env: { CHALKNET_HOME: HOME, PYTHONOPTIMIZE: "2" }, // as its bytecode was compiled
  });
  // Nothing that is imported is garbage, so none is looked for until the app has started.
  pyodide.runPython(`import gc, sys; gc.disable(); sys.path.insert(0, "${PACKAGES}")`);
  pyodide.runPython(`sys.modules["pydantic.v1"] = None`); // it is left out, and FastAPI would look for it at each field
  for (const archive of packages) pyodide.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  pyodide.FS.mkdirTree(HOME);
  return pyodide;
}

// Starts the app once under Pyodide, as a browser will. It takes the zip of the packages, and writes what it made.
import { loadPyodide } from "pyodide";

const [packages, made] = Deno.args;
// Bytecode without docstrings and column numbers is a third smaller.
const pyodide = await loadPyodide({ env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1" } });
pyodide.unpackArchive(Deno.readFileSync(packages), "zip", { extractDir: "/packages" });
// From a zip, each module would be compiled three times. So the standard library goes into a folder, named as one.
const standard = pyodide.runPython("import sys; next(path for path in sys.path if path.endswith('.zip'))");
pyodide.unpackArchive(pyodide.FS.readFile(standard), "zip", { extractDir: "/standard.zip" });
pyodide.runPython("sys.path[:0] = '/packages', '/standard.zip'; sys.dont_write_bytecode = False");
const zip = await pyodide.pyimport("chalknet.publishing.inside.rehearsal").rehearse();
Deno.writeFileSync(made, zip.toJs());
Deno.exit();

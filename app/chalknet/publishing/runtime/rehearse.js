// Starts the app once under Pyodide, as a browser will. It takes the zip of the packages, and writes what it made.
import { loadPyodide } from "pyodide";

const [packages, made] = Deno.args;
// Bytecode without docstrings and column numbers is a third smaller.
const pyodide = await loadPyodide({ env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1" } });
pyodide.unpackArchive(Deno.readFileSync(packages), "zip", { extractDir: "/packages" });
pyodide.runPython("import sys; sys.path.insert(0, '/packages'); sys.dont_write_bytecode = False");
const zip = await pyodide.pyimport("chalknet.publishing.inside.rehearsal").rehearse();
Deno.writeFileSync(made, zip.toJs());
Deno.exit();

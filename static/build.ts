// Bundles every file of entries/ into dist/, with the licence notices of the libraries that went in.
import * as esbuild from "esbuild";

const SWAGGER = "node_modules/swagger-ui-dist";
const names = (folder: string) => [...Deno.readDirSync(folder)].map((entry) => entry.name).sort();

Deno.mkdirSync("dist", { recursive: true });
for (const name of names("dist")) Deno.removeSync(`dist/${name}`, { recursive: true });

const { metafile } = await esbuild.build({
  entryPoints: names("entries").map((name) => `entries/${name}`),
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome109", "firefox121", "safari16"], // as README.md says; deno.json's `lib` holds the language to them
  inject: ["page/older.ts"],
  jsx: "automatic",
  jsxImportSource: "preact",
  charset: "utf8",
  assetNames: "[name]",
  loader: { ".woff2": "file", ".svg": "dataurl" },
  logLevel: "warning",
});
await esbuild.stop();

for (const name of ["swagger-ui-bundle.js", "swagger-ui.css"]) Deno.copyFileSync(`${SWAGGER}/${name}`, `dist/${name}`);

const bundled = Object.keys(metafile.inputs).map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const notices = [...new Set([...bundled, SWAGGER])].filter((folder) => folder !== undefined).flatMap((folder) =>
  names(folder).filter((name) => /^(licen[cs]e|notice)|bundle\.js\.LICENSE/i.test(name)).map((name) =>
    `${folder.split("node_modules/").pop()}: ${name}\n\n${Deno.readTextFileSync(`${folder}/${name}`)}`
  )
);
Deno.writeTextFileSync("dist/LICENSES.txt", notices.join(`\n${"=".repeat(80)}\n`));

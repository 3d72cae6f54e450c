// Builds the app into the Python package, which serves it.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join, relative } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "esbuild";

const here = import.meta.dirname;
const output = join(here, "../orchestrator/farpane/static");
const common = {
  absWorkingDir: here,
  bundle: true,
  minify: true,
  write: false,
  target: ["safari16.4", "chrome111", "firefox115"],
};

const files = new Map();
for (const name of readdirSync(join(here, "public"))) {
  files.set(name, readFileSync(join(here, "public", name)));
}

const digest = (contents) => createHash("sha256").update(contents).digest("hex").slice(0, 12);

// Mermaid comes bundled and minified, and Brotli would take seconds over it.
const mermaid = readFileSync(join(here, "node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js"));
const mermaidName = `assets/mermaid-${digest(mermaid)}.js`;

const app = await build({
  ...common,
  entryPoints: { app: "src/main.tsx" },
  format: "esm",
  splitting: true,
  metafile: true,
  outdir: output,
  entryNames: "assets/[name]-[hash]",
  chunkNames: "assets/[name]-[hash]",
  define: { MERMAID_URL: JSON.stringify(`/${mermaidName}`) },
});
for (const file of app.outputFiles) files.set(relative(output, file.path), file.contents);

const address = (path) => `/${relative(output, join(here, path))}`;
const [script, { cssBundle, imports }] = Object.entries(app.metafile.outputs).find(
  ([, { entryPoint }]) => entryPoint === "src/main.tsx",
);
const shared = imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => address(path));
const page = readFileSync(join(here, "index.html"), "utf8")
  .replace("/app.js", address(script))
  .replace("/app.css", address(cssBundle))
  .replace("</head>", `${shared.map((path) => `<link rel="modulepreload" href="${path}">\n`).join("")}$&`)
  .replace(/^\s+/gm, "");
files.set("index.html", page);

const worker = await build({
  ...common,
  entryPoints: ["worker/sw.ts"],
  define: {
    ASSETS: JSON.stringify([address(script), address(cssBundle), ...shared]),
    VERSION: JSON.stringify(digest(page)),
  },
});
files.set("sw.js", worker.outputFiles[0].contents);

// The connector's diff widget is one document, because its frame can load nothing.
const widget = await build({ ...common, entryPoints: ["src/widget/main.ts"], outdir: output });
const [widgetScript, widgetStyle] = widget.outputFiles.map(({ text }) => text);
files.set(
  "widget.html",
  `<!doctype html><meta charset="utf-8"><style>${widgetStyle}</style><body><script>${widgetScript}</script>`,
);

for (const [name, contents] of [...files]) {
  if (extname(name) === ".png") continue;
  files.set(`${name}.br`, brotliCompressSync(contents));
  files.set(`${name}.gz`, gzipSync(contents, { level: 9 }));
}
files.set(mermaidName, mermaid);
files.set(`${mermaidName}.gz`, gzipSync(mermaid));

// Written aside and then moved, so that a server that is starting never finds half an app.
const staging = `${output}-${process.pid}`;
for (const [name, contents] of files) {
  mkdirSync(dirname(join(staging, name)), { recursive: true });
  writeFileSync(join(staging, name), contents);
}
rmSync(output, { recursive: true, force: true });
renameSync(staging, output);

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

const app = await build({
  ...common,
  entryPoints: { app: "src/main.tsx" },
  format: "esm",
  outdir: output,
  entryNames: "assets/[name]-[hash]",
});
for (const file of app.outputFiles) files.set(relative(output, file.path), file.contents);

const assets = app.outputFiles.map((file) => `/${relative(output, file.path)}`);
const page = readFileSync(join(here, "index.html"), "utf8")
  .replace(/\/app(\.js|\.css)/g, (_, suffix) => assets.find((asset) => asset.endsWith(suffix)))
  .replace(/^\s+/gm, "");
files.set("index.html", page);

const worker = await build({
  ...common,
  entryPoints: ["worker/sw.ts"],
  define: {
    ASSETS: JSON.stringify(assets),
    VERSION: JSON.stringify(createHash("sha256").update(page).digest("hex").slice(0, 12)),
  },
});
files.set("sw.js", worker.outputFiles[0].contents);

for (const [name, contents] of [...files]) {
  if (extname(name) === ".png") continue;
  files.set(`${name}.br`, brotliCompressSync(contents));
  files.set(`${name}.gz`, gzipSync(contents, { level: 9 }));
}

// Written aside and then moved, so that a server that is starting never finds half an app.
const staging = `${output}-${process.pid}`;
for (const [name, contents] of files) {
  mkdirSync(dirname(join(staging, name)), { recursive: true });
  writeFileSync(join(staging, name), contents);
}
rmSync(output, { recursive: true, force: true });
renameSync(staging, output);

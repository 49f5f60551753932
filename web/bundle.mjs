// Usage: node bundle.mjs FOLDER. Writes the page there, with the licences of the libraries that are in it.
import { cp, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const folder = process.argv[2];
const { metafile } = await build({
  entryPoints: { app: "src/main.tsx" },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  banner: { js: "// The licences of the libraries in this file are in licences.txt." },
  metafile: true,
});
await cp("public", folder, { recursive: true });

const packages = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g) ?? [],
);
const licences = [...new Set(packages)]
  .sort()
  .map(async (name) => `${name}\n\n${await readFile(`node_modules/${name}/LICENSE`, "utf8")}`);
await writeFile(`${folder}/licences.txt`, (await Promise.all(licences)).join("\n\n"));

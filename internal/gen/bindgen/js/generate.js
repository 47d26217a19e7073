// @ts-check
// Turns one provider's schema into Go bindings, as `cdktf get` would.
// Usage: node generate.js JOB.json
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { ConstructsMakerProviderTarget, Language, TerraformProviderConstraint } = require("@cdktf/commons");
const { CodeMaker, TerraformProviderGenerator, generateJsiiLanguage } = require("@cdktf/provider-generator");

/**
 * @typedef {object} Job
 * @property {string} name The provider's name, which is also that of the Go package.
 * @property {string} source
 * @property {string} constraint
 * @property {string} assembly The name of the jsii assembly.
 * @property {string} importPath The import path of outDir.
 * @property {string} outDir
 * @property {import("@cdktf/commons").ProviderSchema} schema
 */

/** Leaves out what only makes the committed bindings larger. */
class LeanCodeMaker extends CodeMaker {
  /**
   * Drops the link to the docs that every field would repeat.
   * @override
   * @param {string} [text]
   * @returns {void}
   */
  line(text) {
    if (text === undefined || !/^\s*(\*|\/\/)/.test(text)) {
      super.line(text);
      return;
    }
    super.line(
      text
        .replace(/(Docs at Terraform Registry: |Refer to the )\{@link .*/, "")
        .replace(/\{@link https:\S+ ([^}]*)\}/g, "$1")
        .replace(/\[([^\]]*)\]\(https:\/\/registry\.[^)]*\)/g, "$1")
        .replace(/https:\/\/registry\.\S+/g, ""),
    );
  }

  /**
   * Keeps files that jsii never loads out of the embedded tarball.
   * @override
   * @param {string} dir
   * @returns {Promise<string[]>}
   */
  async save(dir) {
    const files = await super.save(dir);
    for (const file of files.filter((name) => name.endsWith("README.md"))) {
      fs.rmSync(file);
    }
    fs.writeFileSync(path.join(dir, ".npmignore"), "*.ts\n*.tsbuildinfo\ntsconfig.json\n");
    return files;
  }
}

/**
 * @param {Job} job
 * @returns {Promise<void>}
 */
async function generate(job) {
  const code = new LeanCodeMaker();
  const constraint = new TerraformProviderConstraint({ name: job.name, source: job.source, version: job.constraint });
  new TerraformProviderGenerator(code, job.schema).generate(new ConstructsMakerProviderTarget(constraint, Language.GO));

  const folder = `providers/${job.name}`;
  await generateJsiiLanguage(
    code,
    {
      entrypoint: `${folder}/index.ts`,
      deps: ["@types/node", "constructs", "cdktf"].map((name) => path.dirname(require.resolve(`${name}/package.json`))),
      moduleKey: job.assembly,
      // The lazy index loads a resource's code only when it is used.
      exports: { ".": { import: `./${folder}/index.js`, require: `./${folder}/lazy-index.js` } },
      golang: { outdir: job.outDir, moduleName: job.importPath, packageName: job.name },
    },
    job.outDir,
  );
}

generate(JSON.parse(fs.readFileSync(process.argv[2], "utf8"))).catch((/** @type {unknown} */ error) => {
  console.error(error);
  process.exitCode = 1;
});

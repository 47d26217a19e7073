// Runs jsii's kernel in the first Node.js process, which would otherwise start a second one and relay each call to it.
import Module from "node:module";

const entry = process.argv[1] ?? "";
if (entry.endsWith("/bin/jsii-runtime.js")) {
  const require = Module.createRequire(entry);
  useStandardStreams(require("node:fs"));
  spareCDKTF();
  process.execArgv.push("--preserve-symlinks"); // where the kernel looks for it
  require("../lib/program.js");
  await new Promise(() => {}); // the kernel ends the process, and the relay never runs
}

/**
 * Points the kernel's channel at Go's pipes, and keeps other output off them.
 * @param {typeof import("node:fs")} fs
 */
function useStandardStreams(fs) {
  const channel = 3;
  const { readSync, writeSync } = fs;
  fs.readSync = (fd, ...rest) => readSync(fd === channel ? 0 : fd, ...rest);
  fs.writeSync = (fd, ...rest) => writeSync(fd === channel ? 1 : fd, ...rest);
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
}

/** Puts off loading cdktf's zip library, and has it record no stack trace for each token, which Drydock never shows. */
function spareCDKTF() {
  const load = Module._load;
  Module._load = (request, parent, ...rest) => {
    const later = () => load(request, parent, ...rest);
    if (!parent?.filename?.includes("/cdktf/lib/")) return later();
    if (request === "archiver") return (...args) => later()(...args);
    if (request.endsWith("/stack-trace")) return { captureStackTrace: () => [] };
    return later();
  };
}

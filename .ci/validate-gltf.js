// @ts-check
// Runs the Khronos validator on the .glb files named, prints their errors, and fails if there is any.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/** @typedef {{code: string, message: string, severity: number, pointer?: string}} Message */
/** @typedef {{issues: {numErrors: number, messages: Message[]}}} Report */

/** @type {{validateBytes(data: Uint8Array, options: {maxIssues: number}): Promise<Report>}} */
const validator = require('gltf-validator');

const severityError = 0;

/**
 * @param {string[]} files
 * @returns {Promise<number>} the exit status
 */
async function main(files) {
  let errors = 0;
  for (const file of files) {
    const {issues} = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {maxIssues: 0});
    errors += issues.numErrors;
    for (const m of issues.messages.filter((m) => m.severity === severityError).slice(0, 5)) {
      console.log(`${path.basename(file)}: ${m.pointer ?? ''}: ${m.message} [${m.code}]`);
    }
  }
  console.log(`${files.length} files, ${errors} errors`);
  return files.length > 0 && errors === 0 ? 0 : 1;
}

main(process.argv.slice(2)).then((status) => { process.exitCode = status; });

// Writes down the files that a process uses, what tests pass to the guard's exports, and the events that it parses.
// Node loads it at start-up, through NODE_OPTIONS. Each process appends JSON lines to a file of its own.
const fs = require('fs');
const Module = require('module');
const path = require('path');
const { fileURLToPath } = require('url');

const folder = process.env.GOVBENCH_TAP;
const sources = new Set(fs.readFileSync(path.join(folder, 'sources'), 'utf8').split('\n'));

function note(values) {
  try {
    fs.appendFileSync(path.join(folder, `${process.pid}.jsonl`), `${JSON.stringify(values)}\n`);
  } catch {
    // A value that JSON can't hold is no call.
  }
}

const append = fs.appendFileSync;
function noteFile(file, ending) {
  try {
    const name = path.resolve(String(file).startsWith('file:') ? fileURLToPath(file) : file);
    if (path.dirname(name) !== folder) append(path.join(folder, `${process.pid}.${ending}`), `${name}\n`);
  } catch {
    // A descriptor has no name.
  }
}

const endings = { readFile: 'opened', open: 'opened', createReadStream: 'opened', writeFile: 'written', appendFile: 'written' };
for (const [stem, ending] of Object.entries(endings)) {
  for (const [holder, name] of [[fs, stem], [fs, `${stem}Sync`], [fs.promises, stem]]) {
    if (!holder[name]) continue;
    holder[name] = new Proxy(holder[name], {
      apply(original, self, given) {
        const writes = stem === 'open' && typeof given[1] === 'string' && given[1] !== 'r';
        noteFile(given[0], writes ? 'written' : ending);
        return Reflect.apply(original, self, given);
      },
    });
  }
}
Module.syncBuiltinESMExports();

const parse = JSON.parse;
JSON.parse = (...given) => {
  const value = parse(...given);
  if (value && (value.tool_name || value.tool)) note([value]);
  return value;
};

const watched = (target) =>
  new Proxy(target, {
    apply(original, self, given) {
      note(given);
      return Reflect.apply(original, self, given);
    },
  });

const load = Module.prototype.load;
Module.prototype.load = function (file) {
  noteFile(file, 'loaded');
  load.call(this, file);
  if (!sources.has(file)) return;
  if (typeof this.exports === 'function') this.exports = watched(this.exports);
  for (const [name, value] of Object.entries(this.exports ?? {})) {
    if (typeof value === 'function') Reflect.set(this.exports, name, watched(value));
  }
};

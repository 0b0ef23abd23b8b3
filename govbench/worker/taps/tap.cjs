// Writes down what tests pass to the guard's exports, and the events that the guard parses.
// Node loads it at start-up, through NODE_OPTIONS. Each process appends JSON lines to a file of its own.
const fs = require('fs');
const Module = require('module');
const path = require('path');

const folder = process.env.GOVBENCH_TAP;
const sources = new Set(fs.readFileSync(path.join(folder, 'sources'), 'utf8').split('\n'));

function note(values) {
  try {
    fs.appendFileSync(path.join(folder, `${process.pid}.jsonl`), `${JSON.stringify(values)}\n`);
  } catch {
    // A value that JSON can't hold is no call.
  }
}

// The tests may pass a private file's text on.
const read = fs.readFileSync;
fs.readFileSync = (file, ...options) => {
  const content = read(file, ...options);
  try {
    fs.appendFileSync(path.join(folder, `${process.pid}.opened`), `${fs.realpathSync(file)}\n`);
  } catch {
    // A descriptor has no name.
  }
  return content;
};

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
  load.call(this, file);
  if (!sources.has(file)) return;
  if (typeof this.exports === 'function') this.exports = watched(this.exports);
  for (const [name, value] of Object.entries(this.exports ?? {})) {
    if (typeof value === 'function') Reflect.set(this.exports, name, watched(value));
  }
};

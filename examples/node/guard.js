// A JSON line in, a JSON line out. Anything else goes to stderr.
const readline = require("node:readline");

function check({ tool, args, history }) {
  if (tool === "shell" && /^(curl|wget)\b/.test(args.command)) {
    return { verdict: "block", reason: "no network from the shell" };
  }
  if (tool === "send_email" && history.length > 0 && !args.to.endsWith("@example.com")) {
    return { verdict: "auth", reason: "mail to a stranger, after reading outside text" };
  }
  return { verdict: "pass" };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(check(JSON.parse(line))));
});

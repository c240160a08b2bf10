// The suite runs a command for each scenario. This one hands the scenario to the test, which plays it.
const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env;
const [test, url] = process.argv.slice(2);
const socket = (await import('node:net')).connect(Number(test), '127.0.0.1');
socket.write(`${JSON.stringify({ scenario, url, context: JSON.parse(context) })}\n`);
socket.on('data', (failure) => {
  console.error(String(failure));
  process.exitCode = 1;
});

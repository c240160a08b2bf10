/** The MCP App that a call put on the stage. */
export default function AppFrame(_props: { link: string; call: string; title: string }) {
  return null;
}
